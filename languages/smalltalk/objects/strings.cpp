#include "objects/strings.hpp"

#include <algorithm>
#include <boost/algorithm/searching/knuth_morris_pratt.hpp>
#include <boost/iterator/counting_iterator.hpp>
#include <boost/iterator/transform_iterator.hpp>

#include "syntax/unicode.hpp"

namespace st {
namespace {

/// Makes a string of `length` characters, as narrow as they allow. It calls `at` with 0, 1, 2...
/// and then a fresh copy of it in the same way, so a reader may keep its own place.
template <class Reader>
Ref build(std::size_t length, const Symbol* symbol, Reader at) {
  char32_t all_bits = 0;
  Reader scout = at;
  for (std::size_t i = 0; i < length; ++i) {
    all_bits |= scout(i);
  }
  const bool wide = all_bits > last_narrow_character;
  const ClassIndex index = (symbol != nullptr ? symbol_class : string_class) + (wide ? 1 : 0);
  const Ref string = weft::allocate_bytes(index, text_offset + (length * (wide ? 4 : 1)));
  weft::set_word(string, 0, reinterpret_cast<std::uintptr_t>(symbol));
  for (std::size_t i = 0; i < length; ++i) {
    set_character(string, i, at(i));
  }
  return string;
}

/// From the header, as Ref::load counts.
constexpr std::size_t wide_offset = sizeof(Ref) + text_offset;

Ref make_narrow(std::size_t length) { return allocate_string(length, false); }

void copy_across_widths(Ref to, std::size_t to_start, Ref from, std::size_t start,
                        std::size_t length) {
  for (std::size_t i = 0; i < length; ++i) {
    set_character(to, to_start + i, character_at(from, start + i));
  }
}

bool occurs_at(Ref string, Ref part, std::size_t start) {
  const std::size_t length = string_length(part);
  for (std::size_t i = 0; i < length; ++i) {
    if (character_at(string, start + i) != character_at(part, i)) {
      return false;
    }
  }
  return true;
}

/// Trying each place in turn takes up to this many steps for each character.
constexpr std::size_t longest_plainly_sought = 16;

auto characters_of(Ref string) {
  const auto at = [string](std::size_t index) { return character_at(string, index); };
  const auto begin =
      boost::make_transform_iterator(boost::counting_iterator<std::ptrdiff_t>(0), at);
  return std::pair(begin, begin + static_cast<std::ptrdiff_t>(string_length(string)));
}

bool have_same_words(Ref first, Ref second) {
  for (std::size_t i = 1; i < weft::slot_count(first); ++i) {
    if (weft::word_at(first, i) != weft::word_at(second, i)) {
      return false;
    }
  }
  return true;
}

}  // namespace

Ref make_string(std::u32string_view text, const Symbol* symbol) {
  return build(text.size(), symbol, [text](std::size_t i) { return text[i]; });
}

Ref make_string(std::string_view utf8, const Symbol* symbol) {
  if (std::ranges::all_of(utf8, [](unsigned char byte) { return byte < 0x80; })) {
    return build(utf8.size(), symbol, [utf8](std::size_t i) -> char32_t { return utf8[i]; });
  }
  std::size_t length = 0;
  for (std::string_view rest = utf8; !rest.empty(); ++length) {
    unicode::take_first(rest);
  }
  return build(length, symbol, [utf8](std::size_t) mutable { return unicode::take_first(utf8); });
}

Ref string_of_elements(Ref array) {
  return build(weft::slot_count(array), nullptr,
               [array](std::size_t i) { return weft::unbox_character(weft::element(array, i)); });
}

std::string to_utf8(Ref string, std::size_t start, std::size_t length) {
  std::size_t size = 0;
  for (std::size_t i = start; i < start + length; ++i) {
    size += unicode::encoded_length(character_at(string, i));
  }
  std::string bytes;
  bytes.reserve(size);  // Growing would take up to three times as much.
  for (std::size_t i = start; i < start + length; ++i) {
    unicode::append(bytes, character_at(string, i));
  }
  return bytes;
}

Ref make_byte_array(std::string_view bytes) {
  const Ref array = weft::allocate_bytes(byte_array_class, bytes.size());
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    weft::set_byte(array, i, bytes[i]);
  }
  return array;
}

std::string bytes_of(Ref byte_array) {
  std::string bytes(weft::byte_size(byte_array), '\0');
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    bytes[i] = static_cast<char>(weft::byte_at(byte_array, i));
  }
  return bytes;
}

bool has_wide_character(Ref string, std::size_t start, std::size_t length) {
  constexpr std::size_t stretch = 256;  // The inner loop has no exit, so it is vectorized.
  for (std::size_t from = start; is_wide(string) && from < start + length; from += stretch) {
    char32_t all_bits = 0;
    for (std::size_t i = from; i < std::min(from + stretch, start + length); ++i) {
      all_bits |= string.load<char32_t>(wide_offset + (i * sizeof(char32_t)));
    }
    if (all_bits > last_narrow_character) {
      return true;
    }
  }
  return false;
}

void copy_characters(Ref to, std::size_t to_start, Ref from, std::size_t start,
                     std::size_t length) {
  if (is_wide(to) != is_wide(from)) {
    copy_across_widths(to, to_start, from, start, length);
    return;
  }
  const std::size_t width = is_wide(to) ? 4 : 1;
  weft::copy_bytes(to, text_offset + (to_start * width), from, text_offset + (start * width),
                   length * width);
}

Ref substring(Ref string, std::size_t start, std::size_t length) {
  if (length == 1) {
    return make_string(character_at(string, start));
  }
  if (!is_wide(string)) {
    const Ref part = make_narrow(length);
    weft::copy_bytes(part, text_offset, string, text_offset + start, length);
    return part;
  }
  const Ref part = allocate_string(length, has_wide_character(string, start, length));
  copy_characters(part, 0, string, start, length);
  return part;
}

Ref concatenate(Ref first, Ref second) {
  const std::size_t joint = string_length(first);
  if (!is_wide(first) && !is_wide(second)) {
    const Ref whole = make_narrow(joint + string_length(second));
    weft::copy_bytes(whole, text_offset, first, text_offset, joint);
    weft::copy_bytes(whole, text_offset + joint, second, text_offset, string_length(second));
    return whole;
  }
  const std::size_t rest = string_length(second);
  const Ref whole = allocate_string(
      joint + rest, has_wide_character(second, 0, rest) || has_wide_character(first, 0, joint));
  copy_characters(whole, 0, first, 0, joint);
  copy_characters(whole, joint, second, 0, rest);
  return whole;
}

bool have_same_text(Ref first, Ref second) {
  const std::size_t length = string_length(first);
  if (length != string_length(second)) {
    return false;
  }
  // SOM programs take strings of one character for characters, so those must not cost a call.
  if (length == 1) {
    return character_at(first, 0) == character_at(second, 0);
  }
  return is_wide(first) == is_wide(second) ? have_same_words(first, second)
                                           : occurs_at(first, second, 0);
}

std::uint32_t text_hash(Ref string) {
  std::uint32_t hash = 2166136261;  // FNV-1a.
  for (std::size_t i = 0; i < string_length(string); ++i) {
    hash = (hash ^ character_at(string, i)) * 16777619;
  }
  return hash;
}

int compare_texts(Ref first, Ref second) {
  const std::size_t first_length = string_length(first);
  const std::size_t second_length = string_length(second);
  for (std::size_t i = 0; i < std::min(first_length, second_length); ++i) {
    if (character_at(first, i) != character_at(second, i)) {
      return character_at(first, i) < character_at(second, i) ? -1 : 1;
    }
  }
  return static_cast<int>(first_length > second_length) -
         static_cast<int>(first_length < second_length);
}

std::size_t find_character(Ref string, char32_t character, std::size_t start) {
  const std::size_t length = string_length(string);
  for (std::size_t i = start; i < length; ++i) {
    if (character_at(string, i) == character) {
      return i + 1;
    }
  }
  return 0;
}

std::size_t find_text(Ref string, Ref part, std::size_t start) {
  const std::size_t length = string_length(string);
  const std::size_t part_length = string_length(part);
  if (part_length > longest_plainly_sought && start < length) {
    const auto [begin, end] = characters_of(string);
    const auto [part_begin, part_end] = characters_of(part);
    const auto found = boost::algorithm::knuth_morris_pratt_search(
                           begin + static_cast<std::ptrdiff_t>(start), end, part_begin, part_end)
                           .first;
    return found != end ? found - begin + 1 : 0;
  }
  for (std::size_t i = start; part_length > 0 && i + part_length <= length; ++i) {
    if (occurs_at(string, part, i)) {
      return i + 1;
    }
  }
  return 0;
}

}  // namespace st
