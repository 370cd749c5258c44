// Strings, symbols and characters.
#include "objects/strings.hpp"

#include "primitives/primitives.hpp"
#include "syntax/unicode.hpp"

namespace st {
namespace {

using weft::box_character;
using weft::box_integer;
using weft::unbox_character;
using weft::unbox_integer;

// ---- Reading strings ---------------------------------------------------------------------------

Ref string_size(Vm& /*vm*/, Arguments arguments) {
  return box_integer(string_length(arguments[0]));
}

Ref string_hash(Vm& /*vm*/, Arguments arguments) { return box_integer(text_hash(arguments[0])); }

Ref string_at(Vm& /*vm*/, Arguments arguments) {
  if (!is_index(arguments[1], string_length(arguments[0]))) {
    return failed();
  }
  return box_character(character_at(arguments[0], to_offset(arguments[1])));
}

Ref string_of_one_at(Vm& /*vm*/, Arguments arguments) {
  if (!is_index(arguments[1], string_length(arguments[0]))) {
    return failed();
  }
  return make_string(character_at(arguments[0], to_offset(arguments[1])));
}

Ref string_equals(Vm& /*vm*/, Arguments arguments) {
  return is_string(arguments[1]) ? boolean(have_same_text(arguments[0], arguments[1])) : failed();
}

Ref symbol_equals(Vm& vm, Arguments arguments) {
  return is_symbol(arguments[1]) ? boolean(arguments[0] == arguments[1])
                                 : string_equals(vm, arguments);
}

Ref string_compare(Vm& /*vm*/, Arguments arguments) {
  return is_string(arguments[1]) ? box_integer(compare_texts(arguments[0], arguments[1]))
                                 : failed();
}

/// A search from before the first character starts at the first.
std::size_t search_start(Ref index) { return std::max<std::int64_t>(unbox_integer(index), 1) - 1; }

Ref string_index_of(Vm& /*vm*/, Arguments arguments) {
  if (!weft::is_character(arguments[1]) || !weft::is_integer(arguments[2])) {
    return failed();
  }
  return box_integer(
      find_character(arguments[0], unbox_character(arguments[1]), search_start(arguments[2])));
}

Ref string_find(Vm& /*vm*/, Arguments arguments) {
  if (!is_string(arguments[1]) || !weft::is_integer(arguments[2])) {
    return failed();
  }
  return box_integer(find_text(arguments[0], arguments[1], search_start(arguments[2])));
}

// ---- Changing strings --------------------------------------------------------------------------

/// False if the string cannot take the character as it is.
bool store_character(Ref string, Ref index, Ref character) {
  if (!is_index(index, string_length(string)) || !weft::is_character(character) ||
      is_read_only(string) || !can_hold(string, unbox_character(character))) {
    return false;
  }
  set_character(string, to_offset(index), unbox_character(character));
  return true;
}

/// Whether the `count` characters from the index `start` are all in `string`.
bool has_range(Ref string, Ref start, std::size_t count) {
  const std::size_t length = string_length(string);
  return is_index(start, length + 1) && count <= length - to_offset(start);
}

/// False if the string cannot take the characters as it is.
bool store_characters(Ref string, Ref index, Ref source, Ref start, std::size_t count) {
  if (is_read_only(string) || !has_range(string, index, count) ||
      !has_range(source, start, count)) {
    return false;
  }
  if (is_wide(source) && !is_wide(string) && has_wide_character(source, to_offset(start), count)) {
    return false;
  }
  copy_characters(string, to_offset(index), source, to_offset(start), count);
  return true;
}

Ref string_at_put(Vm& /*vm*/, Arguments arguments) {
  return store_character(arguments[0], arguments[1], arguments[2]) ? arguments[2] : failed();
}

Ref string_storing(Vm& /*vm*/, Arguments arguments) {
  return store_character(arguments[0], arguments[2], arguments[1]) ? arguments[0] : failed();
}

Ref string_storing_all(Vm& /*vm*/, Arguments arguments) {
  const Ref source = arguments[1];
  return is_string(source) && store_characters(arguments[0], arguments[2], source, box_integer(1),
                                               string_length(source))
             ? arguments[0]
             : failed();
}

Ref string_replace(Vm& /*vm*/, Arguments arguments) {
  if (!weft::is_integer(arguments[1]) || !weft::is_integer(arguments[2]) ||
      !is_string(arguments[3])) {
    return failed();
  }
  const std::size_t count = unbox_integer(arguments[2]) - unbox_integer(arguments[1]) + 1;
  return store_characters(arguments[0], arguments[1], arguments[3], arguments[4], count)
             ? arguments[0]
             : failed();
}

Ref string_is_read_only(Vm& /*vm*/, Arguments arguments) {
  return boolean(is_read_only(arguments[0]));
}

Ref string_set_read_only(Vm& /*vm*/, Arguments arguments) {
  const bool was_read_only = is_read_only(arguments[0]);
  const bool read_only = arguments[1] == boolean(true);
  if (is_symbol(arguments[0]) || arguments[1] != boolean(read_only)) {
    return failed();
  }
  set_read_only(arguments[0], read_only);
  return boolean(was_read_only);
}

// ---- Making strings ----------------------------------------------------------------------------

template <bool Wide>
Ref new_string(Vm& /*vm*/, Arguments arguments) {
  if (!weft::is_integer(arguments[1]) || unbox_integer(arguments[1]) < 0) {
    return failed();
  }
  return allocate_string(unbox_integer(arguments[1]), Wide);
}

Ref string_copy(Vm& /*vm*/, Arguments arguments) {
  const std::size_t length = string_length(arguments[0]);
  const Ref copy = allocate_string(length, is_wide(arguments[0]));
  copy_characters(copy, 0, arguments[0], 0, length);
  return copy;
}

Ref string_from_to(Vm& /*vm*/, Arguments arguments) {
  const std::size_t length = string_length(arguments[0]);
  if (!is_index(arguments[1], length + 1) || !weft::is_integer(arguments[2])) {
    return failed();
  }
  const std::size_t start = to_offset(arguments[1]);
  const auto end = static_cast<std::size_t>(unbox_integer(arguments[2]));
  return start <= end && end <= length ? substring(arguments[0], start, end - start) : failed();
}

Ref string_concatenate(Vm& /*vm*/, Arguments arguments) {
  return is_string(arguments[1]) ? concatenate(arguments[0], arguments[1]) : failed();
}

Ref string_of_characters(Vm& /*vm*/, Arguments arguments) {
  if (!is_array(arguments[1])) {
    return failed();
  }
  for (std::size_t i = 0; i < weft::slot_count(arguments[1]); ++i) {
    if (!weft::is_character(weft::element(arguments[1], i))) {
      return failed();
    }
  }
  return string_of_elements(arguments[1]);
}

WEFT_DONT_LOOK_INSIDE Ref string_as_symbol(Vm& vm, Arguments arguments) {
  require_room_outside(string_length(arguments[0]));
  std::string name = to_utf8(arguments[0]);
  if (const Symbol* known = vm.find_symbol(name)) {
    return known->object.get();
  }
  // A symbol is never freed, so one that does not fit must be refused before it exists.
  constexpr std::size_t max_symbols = 2'000'000;
  if (vm.symbols().size() >= max_symbols) {
    throw weft::OutOfMemory("there are two million symbols already");
  }
  require_room_outside(vm.symbol_bytes() + name.size() + weft::byte_size(arguments[0]));
  return vm.intern(std::move(name)).object.get();
}

WEFT_DONT_LOOK_INSIDE Ref find_interned(Vm& vm, Arguments arguments) {
  if (!is_string(arguments[1])) {
    return failed();
  }
  require_room_outside(string_length(arguments[1]));
  const Symbol* known = vm.find_symbol(to_utf8(arguments[1]));
  return known != nullptr ? known->object.get() : nil();
}

WEFT_DONT_LOOK_INSIDE Ref encode_utf8(Vm& /*vm*/, Arguments arguments) {
  require_room_outside(string_length(arguments[0]));
  return make_byte_array(to_utf8(arguments[0]));
}

WEFT_DONT_LOOK_INSIDE Ref decode_utf8(Vm& /*vm*/, Arguments arguments) {
  require_room_outside(weft::byte_size(arguments[0]));
  const std::string bytes = bytes_of(arguments[0]);
  return unicode::find_invalid(bytes) == std::string::npos ? make_string(bytes) : failed();
}

// ---- Characters --------------------------------------------------------------------------------

constexpr char32_t last_ascii = 0x7F;

constexpr bool is_ascii_digit(char32_t code) { return code - U'0' < 10; }
constexpr bool is_ascii_upper(char32_t code) { return code - U'A' < 26; }
constexpr bool is_ascii_lower(char32_t code) { return code - U'a' < 26; }
constexpr bool is_ascii_letter(char32_t code) { return is_ascii_lower(code | 0x20U); }
constexpr bool is_ascii_space(char32_t code) { return code == ' ' || code - U'\t' < 5; }
constexpr char32_t to_ascii_upper(char32_t code) { return is_ascii_lower(code) ? code - 32 : code; }
constexpr char32_t to_ascii_lower(char32_t code) { return is_ascii_upper(code) ? code + 32 : code; }

/// The Unicode library is not translated, so a trace must be told that it changes nothing.
template <auto Function>
WEFT_ELIDABLE auto unicode_property(char32_t code) {
  return Function(code);
}

/// ASCII takes no call.
template <auto OfAscii, auto OfAny>
auto property(Ref character) {
  const char32_t code = unbox_character(character);
  return code <= last_ascii ? OfAscii(code) : unicode_property<OfAny>(code);
}

template <auto OfAscii, auto OfAny>
Ref test_character(Vm& /*vm*/, Arguments arguments) {
  return boolean(property<OfAscii, OfAny>(arguments[0]));
}

template <auto OfAscii, auto OfAny>
Ref convert_character(Vm& /*vm*/, Arguments arguments) {
  return box_character(property<OfAscii, OfAny>(arguments[0]));
}

/// Pharo's separators are a space, a tab, LF, a form feed and CR.
Ref character_is_separator(Vm& /*vm*/, Arguments arguments) {
  const char32_t code = unbox_character(arguments[0]);
  return boolean(is_ascii_space(code) && code != '\v');
}

WEFT_DONT_LOOK_INSIDE Ref character_category(Vm& vm, Arguments arguments) {
  return vm.intern(unicode::category(unbox_character(arguments[0]))).object.get();
}

Ref character_value(Vm& /*vm*/, Arguments arguments) {
  return box_integer(unbox_character(arguments[0]));
}

Ref character_as_string(Vm& /*vm*/, Arguments arguments) {
  return make_string(unbox_character(arguments[0]));
}

Ref character_of_value(Vm& /*vm*/, Arguments arguments) {
  if (!weft::is_integer(arguments[1])) {
    return failed();
  }
  const std::int64_t value = unbox_integer(arguments[1]);
  const auto code = static_cast<char32_t>(value);
  return code == value &&
                 (code <= last_narrow_character || unicode_property<unicode::is_valid>(code))
             ? box_character(code)
             : failed();
}

}  // namespace

void install_string_primitives(Vm& vm) {
  install(vm, "String",
          {
              {"size", string_size},
              {"length", string_size},
              {"hash", string_hash},
              {"hashcode", string_hash},
              {"at:", string_at},
              {"charAt:", string_of_one_at},
              {"=", string_equals},
              {"threeWayCompareTo:", string_compare},
              {"indexOfCharacter:startingAt:", string_index_of},
              {"findString:startingAt:", string_find},
              {"at:put:", string_at_put},
              {"storing:at:", string_storing},
              {"storingAll:at:", string_storing_all},
              {"replaceFrom:to:with:startingAt:", string_replace},
              {"isReadOnlyObject", string_is_read_only},
              {"setIsReadOnlyObject:", string_set_read_only},
              {"shallowCopy", string_copy},
              {"copyFrom:to:", string_from_to},
              {"primSubstringFrom:to:", string_from_to},
              {",", string_concatenate},
              {"concatenate:", string_concatenate},
              {"asSymbol", string_as_symbol},
              {"utf8Encoded", encode_utf8},
          });
  install(vm, "String class",
          {{"basicNew:", new_string<false>}, {"fromCharacters:", string_of_characters}});
  install(vm, "WideString class", {{"basicNew:", new_string<true>}});
  install(vm, "Symbol", {{"=", symbol_equals}});
  install(vm, "Symbol class", {{"findInterned:", find_interned}});
  install(vm, "ByteArray", {{"utf8Decoded", decode_utf8}});
  install(vm, "Character",
          {
              {"value", character_value},
              {"asInteger", character_value},
              {"asString", character_as_string},
              {"isLetter", test_character<is_ascii_letter, unicode::is_letter>},
              {"isDigit", test_character<is_ascii_digit, unicode::is_digit>},
              {"isUppercase", test_character<is_ascii_upper, unicode::is_upper>},
              {"isLowercase", test_character<is_ascii_lower, unicode::is_lower>},
              {"isWhiteSpace", test_character<is_ascii_space, unicode::is_space>},
              {"isSeparator", character_is_separator},
              {"generalCategory", character_category},
              {"asUppercase", convert_character<to_ascii_upper, unicode::to_upper>},
              {"asLowercase", convert_character<to_ascii_lower, unicode::to_lower>},
          });
  install(vm, "Character class", {{"value:", character_of_value}});
}

}  // namespace st
