#include "objects/strings.hpp"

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
    if (wide) {
      const std::size_t word = 1 + (i / 2);
      weft::set_word(string, word,
                     weft::word_at(string, word) | (std::uint64_t{at(i)} << (i % 2 * 32)));
    } else {
      weft::set_byte(string, text_offset + i, at(i));
    }
  }
  return string;
}

Ref make_narrow(std::size_t length) {
  return weft::allocate_bytes(string_class, text_offset + length);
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

Ref substring(Ref string, std::size_t start, std::size_t length) {
  if (length == 1) {
    return make_string(character_at(string, start));
  }
  if (!is_wide(string)) {
    const Ref part = make_narrow(length);
    weft::copy_bytes(part, text_offset, string, text_offset + start, length);
    return part;
  }
  return build(length, nullptr, [=](std::size_t i) { return character_at(string, start + i); });
}

Ref concatenate(Ref first, Ref second) {
  const std::size_t joint = string_length(first);
  if (!is_wide(first) && !is_wide(second)) {
    const Ref whole = make_narrow(joint + string_length(second));
    weft::copy_bytes(whole, text_offset, first, text_offset, joint);
    weft::copy_bytes(whole, text_offset + joint, second, text_offset, string_length(second));
    return whole;
  }
  return build(joint + string_length(second), nullptr, [=](std::size_t i) {
    return i < joint ? character_at(first, i) : character_at(second, i - joint);
  });
}

bool have_same_text(Ref first, Ref second) {
  const std::size_t length = string_length(first);
  if (length != string_length(second) || is_wide(first) != is_wide(second)) {
    return false;
  }
  // SOM programs take strings of one character for characters, so those must not cost a call.
  return length == 1 ? character_at(first, 0) == character_at(second, 0)
                     : have_same_words(first, second);
}

std::uint32_t text_hash(Ref string) {
  std::uint32_t hash = 2166136261;  // FNV-1a.
  for (std::size_t i = 0; i < string_length(string); ++i) {
    hash = (hash ^ character_at(string, i)) * 16777619;
  }
  return hash;
}

}  // namespace st
