// Making the instances of classes again, when their fields change.
//
// Finding them takes a walk of the heap, so it is put off. The class gets a new index, and its old
// one is *retired*: that finds no method and no field, as a forwarder's does. So an old instance is
// made again when it is next used, and becomes a forwarder to its copy. Once enough indices have
// been retired to pay for it, one walk migrates the rest, and the indices are used again.
#pragma once

#include <unordered_map>

#include "objects/vm.hpp"

namespace st {

/// The new fields of one class.
struct NewFields {
  Fields names;
  FieldSources sources;
};

/// Holds each class whose instances must be made again.
using Reshaping = std::unordered_map<Class*, NewFields>;

/// Adds `cls` and its subclasses, unless `superclass` and `fields` leave every value where it is.
/// A value stays with the class that declares its field. If that class no longer has the field, the
/// value goes to a new field of the same name, so a field may move up or down the hierarchy.
void plan(Reshaping& reshaping, Class& cls, const Class* superclass, const Fields& fields);

/// Gives the classes their new fields. If this throws, no instance has changed.
void migrate(Vm& vm, const Reshaping& reshaping);

/// Migrates all instances of retired indices, if there are any. Throws weft::OutOfMemory.
void finish_migrations(Vm& vm);

/// Returns the copy of an instance of a retired index, or else unwinding().
[[gnu::cold]] Ref migrate_instance(Vm& vm, Ref old, Depth depth);

/// Returns `value` as neither a forwarder nor of a retired index, or else unwinding().
inline Ref up_to_date(Vm& vm, Ref value, Depth depth) {
  value = weft::follow(value);
  return vm.is_retired(weft::promote(class_index_of(value))) ? migrate_instance(vm, value, depth)
                                                             : guest_value(value);
}

/// Likewise for the receiver of a message. Returns false in order to unwind.
inline bool update_receiver(Vm& vm, Arguments arguments) {
  const Ref receiver = up_to_date(vm, arguments[0], arguments.depth);
  if (receiver == unwinding()) {
    return false;
  }
  arguments.slots.set(0, receiver);
  return true;
}

}  // namespace st
