#include "lexer.hpp"

#include <algorithm>
#include <array>
#include <string>

namespace sprig {
namespace {

using Kind = Token::Kind;

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

constexpr auto keywords = std::to_array<std::string_view>(
    {"and", "break", "catch", "continue", "else", "false", "fun", "if", "len", "let", "nil", "not",
     "or", "print", "return", "throw", "true", "try", "while"});

// The longer ones come first, so that "<=" is not read as "<".
constexpr auto punctuation =
    std::to_array<std::string_view>({"==", "!=", "<=", ">=", "<", ">", "=", "+", "-", "*",
                                     "/",  "%",  "(",  ")",  "{", "}", "[", "]", ",", ";"});

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; }
bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; }
bool is_utf8_continuation(char c) { return (c & 0xC0) == 0x80; }

class Lexer {
 public:
  explicit Lexer(std::string_view source) : rest_(source) {}

  Token next() {
    skip_blanks_and_comments();
    const std::string_view start = rest_;
    const Place place = place_;
    const Kind kind = scan();
    return {kind, start.substr(0, start.size() - rest_.size()), place};
  }

 private:
  [[nodiscard]] char peek(std::size_t ahead = 0) const {
    return ahead < rest_.size() ? rest_[ahead] : '\0';
  }

  /// Columns count characters, as editors do, not bytes.
  void advance(std::size_t count = 1) {
    for (const char c : rest_.substr(0, count)) {
      if (c == '\n') {
        place_ = {place_.line + 1, 1};
      } else if (!is_utf8_continuation(c)) {
        ++place_.column;
      }
    }
    rest_.remove_prefix(count);
  }

  template <class Test>
  std::string_view take_while(Test test) {
    const std::string_view taken(rest_.begin(), std::ranges::find_if_not(rest_, test));
    advance(taken.size());
    return taken;
  }

  void skip_blanks_and_comments() {
    take_while(is_blank);
    while (rest_.starts_with("//")) {
      take_while([](char c) { return c != '\n' && c != '\r'; });
      take_while(is_blank);
    }
  }

  Kind scan() {
    if (rest_.empty()) {
      return Kind::End;
    }
    if (is_letter(peek())) {
      const auto word = take_while([](char c) { return is_letter(c) || is_digit(c); });
      return std::ranges::find(keywords, word) != keywords.end() ? Kind::Symbol : Kind::Name;
    }
    if (is_digit(peek())) {
      return scan_number();
    }
    return peek() == '"' ? scan_string() : scan_punctuation();
  }

  Kind scan_number() {
    Kind kind = Kind::Int;
    const auto take_float_part = [&](std::size_t prefix_length) {
      if (is_digit(peek(prefix_length))) {
        advance(prefix_length);
        take_while(is_digit);
        kind = Kind::Float;
      }
    };
    take_while(is_digit);
    if (peek() == '.') {
      take_float_part(1);
    }
    if (peek() == 'e' || peek() == 'E') {
      take_float_part(peek(1) == '+' || peek(1) == '-' ? 2 : 1);
    }
    return kind;
  }

  Kind scan_string() {
    const Place start = place_;
    advance();
    take_while([](char c) { return c != '"' && c != '\n' && c != '\0'; });
    if (peek() != '"') {
      fail_syntax(start, "this string has no closing quote on its line");
    }
    advance();
    return Kind::String;
  }

  Kind scan_punctuation() {
    for (const std::string_view symbol : punctuation) {
      if (rest_.starts_with(symbol)) {
        advance(symbol.size());
        return Kind::Symbol;
      }
    }
    const auto byte = static_cast<unsigned char>(peek());
    if (byte >= ' ' && byte <= '~') {
      fail_syntax(place_, std::string("unexpected character '") + peek() + "'");
    }
    fail_syntax(place_, "unexpected byte " + std::to_string(byte) +
                            "; source is UTF-8, and ASCII outside of strings and comments");
  }

  std::string_view rest_;
  Place place_;
};

}  // namespace

std::vector<Token> tokenize(std::string_view source) {
  if (source.starts_with(byte_order_mark)) {
    source.remove_prefix(byte_order_mark.size());
  }
  Lexer lexer(source);
  std::vector<Token> tokens{lexer.next()};
  while (tokens.back().kind != Kind::End) {
    tokens.push_back(lexer.next());
  }
  return tokens;
}

}  // namespace sprig
