#include "value.hpp"

#include <weft/heap.hpp>
#include <weft/jit.hpp>

namespace sprig {

Ref make_string(std::string_view text) {
  const Ref string = weft::allocate_bytes(string_class, text.size());
  for (std::size_t index = 0; index < text.size(); ++index) {
    weft::set_byte(string, index, text[index]);
  }
  return string;
}

bool have_same_text(Ref left, Ref right) {
  const std::size_t size = weft::byte_size(left);
  if (size != weft::byte_size(right)) {
    return false;
  }
  for (std::size_t index = 0; index < size; ++index) {
    if (weft::byte_at(left, index) != weft::byte_at(right, index)) {
      return false;
    }
  }
  return true;
}

WEFT_DONT_LOOK_INSIDE Ref make_array_or_collect(std::size_t length) {
  try {
    return make_array(length);
  } catch (const weft::OutOfMemory&) {
    weft::collect_all();  // Allocation never collects, so it counts garbage against the limit.
  }
  return make_array(length);
}

void fill_array(Ref array, Ref value) {
  const std::size_t length = weft::slot_count(array);
  for (std::size_t index = 0; index < length; ++index) {
    weft::initialize_element(array, index, value);
  }
}

}  // namespace sprig
