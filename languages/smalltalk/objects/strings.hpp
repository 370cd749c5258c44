// Strings and symbols, which are objects of bytes.
//
// The first word is zero in a string that may be changed, `read_only_mark` in any other string, and
// in a symbol the address of its Symbol. The characters follow, in one byte each in a narrow string
// and four in a wide one, so indexing takes constant time. What is made from other text is as
// narrow as it can be, but a wide string may come to hold only narrow characters.
#pragma once

#include <string>
#include <string_view>

#include "objects/values.hpp"

namespace st {

struct Symbol;

inline constexpr std::size_t text_offset = 8;
inline constexpr char32_t last_narrow_character = 0xFF;
inline constexpr std::uint64_t read_only_mark = 1;

/// True of a symbol too.
inline bool is_string(Ref value) {
  const ClassIndex index = class_index_of(value);
  return index >= string_class && index <= wide_symbol_class;
}

inline bool is_symbol(Ref value) {
  const ClassIndex index = class_index_of(value);
  return index == symbol_class || index == wide_symbol_class;
}

inline bool is_wide(Ref string) {
  const ClassIndex index = class_index_of(string);
  return index == wide_string_class || index == wide_symbol_class;
}

/// Null unless `value` is a symbol.
inline Symbol* as_symbol(Ref value) {
  return is_symbol(value) ? reinterpret_cast<Symbol*>(weft::word_at(value, 0)) : nullptr;
}

inline bool is_read_only(Ref string) { return weft::word_at(string, 0) != 0; }

/// `string` is not a symbol.
inline Ref set_read_only(Ref string, bool read_only = true) {
  weft::set_word(string, 0, read_only ? read_only_mark : 0);
  return string;
}

inline std::size_t string_length(Ref string) {
  const std::size_t bytes = weft::byte_size(string) - text_offset;
  return is_wide(string) ? bytes / 4 : bytes;
}

inline char32_t character_at(Ref string, std::size_t index) {
  return is_wide(string) ? weft::word_at(string, 1 + (index / 2)) >> (index % 2 * 32)
                         : weft::byte_at(string, text_offset + index);
}

inline bool can_hold(Ref string, char32_t character) {
  return character <= last_narrow_character || is_wide(string);
}

/// `string` can hold the character.
inline void set_character(Ref string, std::size_t index, char32_t character) {
  if (!is_wide(string)) {
    weft::set_byte(string, text_offset + index, character);
    return;
  }
  const std::size_t word = 1 + (index / 2);
  const std::size_t shift = index % 2 * 32;
  const std::uint64_t neighbour = weft::word_at(string, word) & (0xFFFF'FFFF'0000'0000 >> shift);
  weft::set_word(string, word, neighbour | (std::uint64_t{character} << shift));
}

/// A string of `length` NUL characters.
inline Ref allocate_string(std::size_t length, bool wide) {
  return weft::allocate_bytes(wide ? wide_string_class : string_class,
                              text_offset + (length * (wide ? 4 : 1)));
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

/// Between the heap's ByteArrays and bytes outside of it.
Ref make_byte_array(std::string_view bytes);
std::string bytes_of(Ref byte_array);

/// Whether any of these characters needs a wide string.
bool has_wide_character(Ref string, std::size_t start, std::size_t length);

/// `to` can hold the characters. The two ranges may overlap.
void copy_characters(Ref to, std::size_t to_start, Ref from, std::size_t start, std::size_t length);

Ref substring(Ref string, std::size_t start, std::size_t length);
Ref concatenate(Ref first, Ref second);
bool have_same_text(Ref first, Ref second);
std::uint32_t text_hash(Ref string);

/// -1, 0 or 1, in the order of code points.
int compare_texts(Ref first, Ref second);

/// Where it first occurs at or after `start`, counting from 1; 0 if it does not.
std::size_t find_character(Ref string, char32_t character, std::size_t start);
/// Likewise. An empty `part` does not occur.
std::size_t find_text(Ref string, Ref part, std::size_t start);

}  // namespace st
