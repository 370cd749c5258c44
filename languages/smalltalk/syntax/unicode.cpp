#include "syntax/unicode.hpp"

#include <utf8proc.h>

#include <array>

namespace st::unicode {
namespace {

bool is_within(char32_t code, utf8proc_category_t first, utf8proc_category_t last) {
  const utf8proc_category_t category = utf8proc_category(static_cast<utf8proc_int32_t>(code));
  return category >= first && category <= last;
}

}  // namespace

Decoded decode_sequence(std::string_view text) {
  utf8proc_int32_t code = 0;
  const utf8proc_ssize_t length =
      utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), text.size(), &code);
  return length > 0 ? Decoded{static_cast<char32_t>(code), static_cast<std::size_t>(length)}
                    : Decoded{0, 0};
}

std::size_t find_invalid(std::string_view text) {
  for (std::size_t offset = 0; offset < text.size();) {
    const std::size_t length = decode_first(text.substr(offset)).length;
    if (length == 0) {
      return offset;
    }
    offset += length;
  }
  return std::string_view::npos;
}

std::u32string decode(std::string_view text) {
  std::u32string codes;
  while (!text.empty()) {
    codes += take_first(text);
  }
  return codes;
}

void append_sequence(std::string& bytes, char32_t code) {
  std::array<utf8proc_uint8_t, 4> buffer{};
  bytes.append(buffer.begin(), buffer.begin() + utf8proc_encode_char(code, buffer.data()));
}

std::string encode(std::u32string_view text) {
  std::string bytes;
  for (const char32_t code : text) {
    append(bytes, code);
  }
  return bytes;
}

bool is_valid(char32_t code) { return utf8proc_codepoint_valid(code); }
bool is_letter(char32_t code) {
  return code < 0x80 ? (code | 0x20U) - 'a' < 26
                     : is_within(code, UTF8PROC_CATEGORY_LU, UTF8PROC_CATEGORY_LO);
}
bool is_digit(char32_t code) { return is_within(code, UTF8PROC_CATEGORY_ND, UTF8PROC_CATEGORY_ND); }
bool is_space(char32_t code) {
  return (code >= '\t' && code <= '\r') ||
         is_within(code, UTF8PROC_CATEGORY_ZS, UTF8PROC_CATEGORY_ZP);
}
bool is_upper(char32_t code) { return is_within(code, UTF8PROC_CATEGORY_LU, UTF8PROC_CATEGORY_LU); }
bool is_lower(char32_t code) { return is_within(code, UTF8PROC_CATEGORY_LL, UTF8PROC_CATEGORY_LL); }
const char* category(char32_t code) { return utf8proc_category_string(code); }
char32_t to_upper(char32_t code) { return utf8proc_toupper(code); }
char32_t to_lower(char32_t code) { return utf8proc_tolower(code); }

}  // namespace st::unicode
