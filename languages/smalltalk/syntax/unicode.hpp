// UTF-8, and the properties of characters. Nothing here depends on the locale.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace st::unicode {

struct Decoded {
  char32_t code;
  std::size_t length;  ///< In bytes; zero if the text is empty or invalid.
};

Decoded decode_sequence(std::string_view text);

/// Start-up reads the kernel's source, so ASCII takes no call.
inline Decoded decode_first(std::string_view text) {
  const bool is_ascii = !text.empty() && static_cast<unsigned char>(text.front()) < 0x80;
  return is_ascii ? Decoded{static_cast<char32_t>(text.front()), 1} : decode_sequence(text);
}

/// The offset of the first invalid byte, or npos.
std::size_t find_invalid(std::string_view text);

/// Removes a character from a text that is not empty. An invalid byte reads as U+FFFD.
inline char32_t take_first(std::string_view& text) {
  const auto [code, length] = decode_first(text);
  text.remove_prefix(length != 0 ? length : 1);
  return length != 0 ? code : U'\uFFFD';
}

/// Each invalid byte reads as U+FFFD.
std::u32string decode(std::string_view text);

constexpr std::size_t encoded_length(char32_t code) {
  if (code < 0x800) {
    return code < 0x80 ? 1 : 2;
  }
  return code < 0x10000 ? 3 : 4;
}

void append_sequence(std::string& bytes, char32_t code);

inline void append(std::string& bytes, char32_t code) {
  if (code < 0x80) {
    bytes += static_cast<char>(code);
  } else {
    append_sequence(bytes, code);
  }
}

std::string encode(std::u32string_view text);

bool is_valid(char32_t code);
bool is_letter(char32_t code);
bool is_digit(char32_t code);
bool is_space(char32_t code);
bool is_upper(char32_t code);
bool is_lower(char32_t code);
/// The general category, such as "Lu".
const char* category(char32_t code);
char32_t to_upper(char32_t code);
char32_t to_lower(char32_t code);

}  // namespace st::unicode
