// Arrays and ByteArrays.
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

/// SOM's returns the array, and Pharo's the value.
template <Dialect Of>
Ref array_at_put(Vm& vm, Arguments arguments) {
  const Ref array = arguments[0];
  const std::size_t first = first_element(vm, array);
  if (!is_index(arguments[1], weft::slot_count(array) - first)) {
    return failed();
  }
  weft::set_element(array, first + to_offset(arguments[1]), arguments[2]);
  return guest_value(Of == Dialect::Som ? array : arguments[2]);
}

Ref array_move(Vm& vm, Arguments arguments) {
  const Ref array = arguments[0];
  const std::size_t first = first_element(vm, array);
  const std::size_t size = weft::slot_count(array) - first;
  if (!is_index(arguments[2], size) || !is_index(arguments[1], to_offset(arguments[2]) + 1) ||
      !weft::is_integer(arguments[3])) {
    return failed();
  }
  const std::size_t from = to_offset(arguments[1]);
  const std::size_t count = to_offset(arguments[2]) + 1 - from;
  const std::size_t to = from + weft::unbox_integer(arguments[3]);
  if (to > size - count) {
    return failed();
  }
  weft::move_elements(array, first + to, first + from, count);
  return guest_value(array);
}

Ref byte_array_size(Vm& /*vm*/, Arguments arguments) {
  return box_integer(weft::byte_size(arguments[0]));
}

Ref byte_array_at(Vm& /*vm*/, Arguments arguments) {
  if (!is_index(arguments[1], weft::byte_size(arguments[0]))) {
    return failed();
  }
  return box_integer(weft::byte_at(arguments[0], to_offset(arguments[1])));
}

Ref byte_array_at_put(Vm& /*vm*/, Arguments arguments) {
  if (!is_index(arguments[1], weft::byte_size(arguments[0])) || !weft::is_integer(arguments[2])) {
    return failed();
  }
  const auto byte = static_cast<std::uint64_t>(weft::unbox_integer(arguments[2]));
  if (byte > UINT8_MAX) {
    return failed();
  }
  weft::set_byte(arguments[0], to_offset(arguments[1]), byte);
  return guest_value(arguments[2]);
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
           {"moveFrom:to:by:", array_move},
           {"at:put:", array_at_put<Dialect::Pharo>}});
  install(vm, "SOM Array", {{"at:put:", array_at_put<Dialect::Som>}});
  install(vm, "Array class", {{"new:", new_array}});
  install(vm, "ByteArray",
          {{"size", byte_array_size}, {"at:", byte_array_at}, {"at:put:", byte_array_at_put}});
  install(vm, "ByteArray class", {{"new:", new_array}});
}

}  // namespace st
