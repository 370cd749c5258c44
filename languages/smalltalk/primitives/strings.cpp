// Strings and characters.
#include "objects/strings.hpp"
#include "primitives/primitives.hpp"
#include "syntax/unicode.hpp"

namespace st {
namespace {

using weft::box_character;
using weft::box_integer;
using weft::unbox_character;

// ---- Strings -----------------------------------------------------------------------------------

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

Ref string_from_to(Vm& /*vm*/, Arguments arguments) {
  const std::size_t length = string_length(arguments[0]);
  if (!is_index(arguments[1], length + 1) || !weft::is_integer(arguments[2])) {
    return failed();
  }
  const std::size_t start = to_offset(arguments[1]);
  const auto end = static_cast<std::size_t>(weft::unbox_integer(arguments[2]));
  return start <= end && end <= length ? substring(arguments[0], start, end - start) : failed();
}

Ref string_equals(Vm& /*vm*/, Arguments arguments) {
  return is_string(arguments[1]) ? boolean(have_same_text(arguments[0], arguments[1])) : failed();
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

// ---- Characters --------------------------------------------------------------------------------

/// The Unicode library is not translated, so a trace must be told that it changes nothing.
template <auto Function>
WEFT_ELIDABLE auto unicode_property(char32_t code) {
  return Function(code);
}

template <bool (*Test)(char32_t)>
Ref test_character(Vm& /*vm*/, Arguments arguments) {
  return boolean(unicode_property<Test>(unbox_character(arguments[0])));
}

template <char32_t (*Convert)(char32_t)>
Ref convert_character(Vm& /*vm*/, Arguments arguments) {
  return box_character(unicode_property<Convert>(unbox_character(arguments[0])));
}

Ref character_of_value(Vm& /*vm*/, Arguments arguments) {
  if (!weft::is_integer(arguments[1])) {
    return failed();
  }
  const std::int64_t value = weft::unbox_integer(arguments[1]);
  const auto code = static_cast<char32_t>(value);
  return code == value && unicode_property<unicode::is_valid>(code) ? box_character(code)
                                                                    : failed();
}

}  // namespace

void install_string_primitives(Vm& vm) {
  install(vm, "String",
          {
              {"length",
               [](Vm&, Arguments arguments) { return box_integer(string_length(arguments[0])); }},
              {"hashcode",
               [](Vm&, Arguments arguments) { return box_integer(text_hash(arguments[0])); }},
              {"at:", string_at},
              {"charAt:", string_of_one_at},
              {"=", string_equals},
              {"concatenate:", string_concatenate},
              {"primSubstringFrom:to:", string_from_to},
              {"asSymbol", string_as_symbol},
          });
  install(vm, "String class", {{"fromCharacters:", string_of_characters}});
  install(vm, "Character",
          {
              {"value",
               [](Vm&, Arguments arguments) { return box_integer(unbox_character(arguments[0])); }},
              {"asString",
               [](Vm&, Arguments arguments) { return make_string(unbox_character(arguments[0])); }},
              {"isLetter", test_character<unicode::is_letter>},
              {"isDigit", test_character<unicode::is_digit>},
              {"isSeparator", test_character<unicode::is_space>},
              {"asUppercase", convert_character<unicode::to_upper>},
              {"asLowercase", convert_character<unicode::to_lower>},
          });
  install(vm, "Character class", {{"value:", character_of_value}});
}

}  // namespace st
