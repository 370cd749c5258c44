#include "value.hpp"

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

void fill_array(Ref array, Ref value) {
  const std::size_t length = weft::slot_count(array);
  for (std::size_t index = 0; index < length; ++index) {
    weft::initialize_element(array, index, value);
  }
}

}  // namespace sprig
