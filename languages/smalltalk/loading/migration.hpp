// Making the instances of classes again, when their fields change.
#pragma once

#include <optional>
#include <unordered_map>
#include <vector>

#include "objects/vm.hpp"

namespace st {

/// The new fields of one class.
struct NewFields {
  Fields names;
  /// For each, the index of the present field whose value it takes.
  std::vector<std::optional<std::size_t>> sources;
};

/// Holds each class whose instances must be made again.
using Reshaping = std::unordered_map<Class*, NewFields>;

/// Adds `cls` and its subclasses, unless `superclass` and `fields` leave every value where it is.
/// A value stays with the class that declares its field. If that class no longer has the field, the
/// value goes to a new field of the same name, so a field may move up or down the hierarchy.
void plan(Reshaping& reshaping, Class& cls, const Class* superclass, const Fields& fields);

/// If this throws, no instance has changed.
void migrate(Vm& vm, const Reshaping& reshaping);

}  // namespace st
