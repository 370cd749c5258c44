#include "lexer.hpp"

#include <algorithm>
#include <array>

namespace lox {
namespace {

constexpr std::array<std::string_view, 16> keywords = {
    "and", "class", "else",   "false", "for",  "fun",  "if",  "nil",
    "or",  "print", "return", "super", "this", "true", "var", "while"};

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; }
bool is_in_word(char c) { return is_letter(c) || is_digit(c); }
bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; }
bool is_among(char c, std::string_view set) { return set.find(c) != std::string_view::npos; }

}  // namespace

Lexer::Lexer(std::string_view source) : rest_(source) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (rest_.starts_with(byte_order_mark)) {
    consume(byte_order_mark.size());
  }
}

Token Lexer::next() {
  using enum Token::Type;
  skip_blanks();
  if (rest_.empty()) {
    return take(End, 0);
  }
  const char first = rest_.front();
  if (is_letter(first)) {
    const std::size_t length = span(0, is_in_word);
    const bool is_keyword = std::ranges::binary_search(keywords, rest_.substr(0, length));
    return take(is_keyword ? Keyword : Identifier, length);
  }
  if (is_digit(first)) {
    const std::size_t whole = span(0, is_digit);
    const bool has_fraction =
        rest_.substr(whole).starts_with('.') && span(whole + 1, is_digit) > whole + 1;
    return take(Number, has_fraction ? span(whole + 1, is_digit) : whole);
  }
  if (first == '"') {
    const std::size_t close = rest_.find('"', 1);
    return close != std::string_view::npos ? take(String, close + 1)
                                           : reject(rest_.size(), "Unterminated string.");
  }
  if (is_among(first, "!=<>")) {
    return take(Symbol, rest_.substr(1).starts_with('=') ? 2 : 1);
  }
  return is_among(first, "(){},.-+;/*") ? take(Symbol, 1) : reject(1, "Unexpected character.");
}

void Lexer::skip_blanks() {
  consume(span(0, is_blank));
  while (rest_.starts_with("//")) {
    consume(span(0, [](char c) { return c != '\n'; }));
    consume(span(0, is_blank));
  }
}

std::size_t Lexer::span(std::size_t start, bool (*test)(char)) const {
  return std::find_if_not(rest_.begin() + start, rest_.end(), test) - rest_.begin();
}

std::string_view Lexer::consume(std::size_t length) {
  const std::string_view text = rest_.substr(0, length);
  rest_.remove_prefix(length);
  place_.line += std::ranges::count(text, '\n');
  return text;
}

Token Lexer::take(Token::Type type, std::size_t length) {
  const std::string_view text = consume(length);
  return {type, text, place_};
}

Token Lexer::reject(std::size_t length, std::string_view message) {
  consume(length);
  return {Token::Type::Error, message, place_};
}

}  // namespace lox
