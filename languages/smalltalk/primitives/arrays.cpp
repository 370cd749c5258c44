// Arrays.
#include "primitives/primitives.hpp"

namespace st {
namespace {

using weft::box_integer;

/// A subclass of Array may have named fields, which come first.
std::size_t first_element(const Vm& vm, Ref array) {
  return is_array(array) ? 0 : vm.class_of(array).field_count.get();
}

Ref array_length(Vm& vm, Arguments arguments) {
  return box_integer(weft::slot_count(arguments[0]) - first_element(vm, arguments[0]));
}

Ref array_at(Vm& vm, Arguments arguments) {
  const Ref array = arguments[0];
  const std::size_t first = first_element(vm, array);
  if (!is_index(arguments[1], weft::slot_count(array) - first)) {
    return failed();
  }
  return guest_value(weft::element(array, first + to_offset(arguments[1])));
}

Ref array_at_put(Vm& vm, Arguments arguments) {
  const Ref array = arguments[0];
  const std::size_t first = first_element(vm, array);
  if (!is_index(arguments[1], weft::slot_count(array) - first)) {
    return failed();
  }
  weft::set_element(array, first + to_offset(arguments[1]), arguments[2]);
  return guest_value(array);
}

Ref new_array(Vm& vm, Arguments arguments) {
  if (!weft::is_integer(arguments[1]) || weft::unbox_integer(arguments[1]) < 0) {
    return failed();
  }
  const Class& cls = *vm.as_class(arguments[0]);
  return cls.instantiate(cls.field_count, weft::unbox_integer(arguments[1]));
}

}  // namespace

void install_array_primitives(Vm& vm) {
  install(vm, "Array",
          {{"length", array_length},
           {"size", array_length},
           {"at:", array_at},
           {"at:put:", array_at_put}});
  install(vm, "Array class", {{"new:", new_array}});
}

}  // namespace st
