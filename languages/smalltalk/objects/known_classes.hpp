// The kernel classes whose instances or whose layout the VM depends on, and the names of classes.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "objects/class.hpp"

namespace st {

struct KnownClass {
  const char* name;
  std::optional<Layout> layout = {};
  ClassIndex index = weft::null_class;
};

std::span<const KnownClass> known_classes();
/// Null for any other class.
const KnownClass* known_class(std::string_view name);

/// No program may have a class of its own by one of these names, which SOM's VM knows.
std::span<const std::string_view> reserved_names();

struct Alias {
  std::string_view name;
  std::string_view kernel_name;
  bool is_som_name = false;  ///< Whether SOM's programs see the class by it.
};

/// The other names by which a program may mean a kernel class.
std::span<const Alias> aliases();

}  // namespace st
