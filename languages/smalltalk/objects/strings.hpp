// Strings and symbols. Both are immutable objects of bytes.
//
// The first word is the address of a symbol's Symbol, and zero in a string. The characters follow,
// in one byte each if all fit, and else in four. So indexing takes constant time, and equal texts
// have equal bytes.
#pragma once

#include <string>
#include <string_view>

#include "objects/values.hpp"

namespace st {

struct Symbol;

inline constexpr std::size_t text_offset = 8;
inline constexpr char32_t last_narrow_character = 0xFF;

/// True of a symbol too.
inline bool is_string(Ref value) {
  const ClassIndex index = class_index_of(value);
  return index >= string_class && index <= wide_symbol_class;
}

inline bool is_wide(Ref string) {
  const ClassIndex index = class_index_of(string);
  return index == wide_string_class || index == wide_symbol_class;
}

/// Null unless `value` is a symbol.
inline Symbol* as_symbol(Ref value) {
  return is_string(value) ? reinterpret_cast<Symbol*>(weft::word_at(value, 0)) : nullptr;
}

inline std::size_t string_length(Ref string) {
  const std::size_t bytes = weft::byte_size(string) - text_offset;
  return is_wide(string) ? bytes / 4 : bytes;
}

inline char32_t character_at(Ref string, std::size_t index) {
  return is_wide(string) ? weft::word_at(string, 1 + (index / 2)) >> (index % 2 * 32)
                         : weft::byte_at(string, text_offset + index);
}

/// With `symbol`, makes the object of that Symbol.
Ref make_string(std::u32string_view text, const Symbol* symbol = nullptr);
Ref make_string(std::string_view utf8, const Symbol* symbol = nullptr);

/// Has no loop for Latin-1, so that a trace can do without the string.
inline Ref make_string(char32_t character) {
  if (character > last_narrow_character) {
    return make_string(std::u32string(1, character));
  }
  const Ref string = weft::allocate_bytes(string_class, text_offset + 1);
  weft::set_byte(string, text_offset, character);
  return string;
}

/// All the elements of `array` are characters.
Ref string_of_elements(Ref array);

std::string to_utf8(Ref string, std::size_t start, std::size_t length);
inline std::string to_utf8(Ref string) { return to_utf8(string, 0, string_length(string)); }

Ref substring(Ref string, std::size_t start, std::size_t length);
Ref concatenate(Ref first, Ref second);
bool have_same_text(Ref first, Ref second);
std::uint32_t text_hash(Ref string);

}  // namespace st
