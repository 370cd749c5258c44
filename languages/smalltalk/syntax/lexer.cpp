#include "syntax/lexer.hpp"

#include <algorithm>

#include "syntax/number_literal.hpp"
#include "syntax/unicode.hpp"

namespace st {
namespace {

bool is_among(char c, std::string_view set) { return std::ranges::count(set, c) != 0; }
bool is_operator(char c) { return is_among(c, "~&|*/\\+=><,@%-"); }
bool is_digit(char c) { return c >= '0' && c <= '9'; }

class Lexer {
  using Kind = Token::Kind;

 public:
  explicit Lexer(const Source& source) : source_(source) {}

  Token next() {
    skip_blanks();
    start_ = here_;
    if (rest().empty()) {
      return token(Kind::End);
    }
    if (at_letter()) {
      skip_name();
      return token(accept_keyword_colon() ? Kind::Keyword : Kind::Identifier);
    }
    if (is_digit(peek())) {
      return number();
    }
    if (accept("----")) {
      skip_while([](char c) { return c == '-'; });
      return {Kind::Punctuation, "----", start_};
    }
    if (is_operator(peek())) {
      skip_while(is_operator);
      return token(Kind::Operator);
    }
    if (accept(":=") || accept("#(")) {
      return token(Kind::Punctuation);
    }
    if (accept("'")) {
      return {Kind::String, quoted(), start_};
    }
    if (accept("#")) {
      return {Kind::Symbol, symbol(), start_};
    }
    if (accept("$") && !rest().empty()) {
      advance();
      return {Kind::Character, lexeme().substr(1), start_};
    }
    if (!is_among(peek(), "()[]{}.;:^")) {
      source_.fail(start_, "unexpected character");
    }
    advance();
    return token(Kind::Punctuation);
  }

 private:
  [[nodiscard]] std::string_view rest() const { return source_.text().substr(here_.offset); }
  [[nodiscard]] char peek(std::size_t ahead = 0) const {
    return ahead < rest().size() ? rest()[ahead] : '\0';
  }
  [[nodiscard]] bool at_letter() const {
    return unicode::is_letter(unicode::decode_first(rest()).code);
  }
  [[nodiscard]] std::string lexeme() const {
    return std::string(source_.text().substr(start_.offset, here_.offset - start_.offset));
  }
  [[nodiscard]] Token token(Kind kind) const { return {kind, lexeme(), start_}; }

  void advance() {
    here_.line += peek() == '\n' ? 1 : 0;
    here_.offset += unicode::decode_first(rest()).length;
  }

  bool accept(std::string_view text) {
    const bool found = rest().starts_with(text);
    here_.offset += found ? text.size() : 0;
    return found;
  }

  bool accept_keyword_colon() { return peek(1) != '=' && accept(":"); }

  void skip_while(bool (*test)(char)) {
    while (!rest().empty() && test(peek())) {
      advance();
    }
  }

  void skip_name() {
    while (at_letter() || is_digit(peek()) || peek() == '_') {
      advance();
    }
  }

  void skip_blanks() {
    while (true) {
      skip_while([](char c) { return is_among(c, " \t\n\r\f"); });
      const Place opening = here_;
      if (!accept("\"")) {
        return;
      }
      skip_while([](char c) { return c != '"'; });
      if (!accept("\"")) {
        source_.fail(opening, "this comment is never closed");
      }
    }
  }

  Token number() {
    NumberLiteral literal = read_number(source_, start_);
    here_.offset += literal.length;
    return {literal.is_double ? Kind::Double : Kind::Integer, std::move(literal.value), start_};
  }

  std::string symbol() {
    if (accept("'")) {
      return quoted();
    }
    if (is_operator(peek())) {
      skip_while(is_operator);
    } else if (at_letter()) {
      do {
        skip_name();
      } while (accept_keyword_colon() && at_letter());
    } else {
      source_.fail(start_, "expected a selector, a string or '(' after '#'");
    }
    return lexeme().substr(1);
  }

  std::string quoted() {
    std::string value;
    while (!rest().empty()) {
      const Place place = here_;
      if (accept("''")) {
        value += '\'';
      } else if (accept("'")) {
        return value;
      } else if (accept("\\")) {
        const std::size_t escape = std::string_view("tbnrf0'\\").find(peek());
        if (escape == std::string_view::npos) {
          source_.fail(place, R"(unknown escape; there are \t \b \n \r \f \0 \' and \\)");
        }
        value += "\t\b\n\r\f\0'\\"[escape];
        advance();
      } else {
        advance();
        value += source_.text().substr(place.offset, here_.offset - place.offset);
      }
    }
    source_.fail(start_, "this string is never closed");
  }

  const Source& source_;
  Place start_;
  Place here_;
};

}  // namespace

std::vector<Token> tokenize(const Source& source) {
  Lexer lexer(source);
  std::vector<Token> tokens;
  constexpr std::size_t most_reserved = 1 << 16;  // A long text may be one long string.
  tokens.reserve(std::min(source.text().size() / 4, most_reserved));
  do {
    tokens.push_back(lexer.next());
  } while (tokens.back().kind != Token::Kind::End);
  return tokens;
}

void for_each_token(const Source& source, const std::function<void(const Token&)>& visit) {
  Lexer lexer(source);
  for (Token token = lexer.next(); token.kind != Token::Kind::End; token = lexer.next()) {
    visit(token);
  }
}

void OpenBrackets::add_line(std::string_view line) {
  for (std::size_t i = 0; i < line.size(); ++i) {
    const char c = line[i];
    if ((quote_ == '\'' && c == '\\') || (quote_ == '\0' && c == '$')) {
      ++i;
    } else if (quote_ != '\0') {
      quote_ = c == quote_ ? '\0' : quote_;
    } else if (is_among(c, "'\"")) {
      quote_ = c;
    } else {
      depth_ += static_cast<int>(is_among(c, "([{")) - static_cast<int>(is_among(c, ")]}"));
    }
  }
}

std::size_t arity_of(std::string_view selector) {
  return !selector.empty() && is_operator(selector.front()) ? 1 : std::ranges::count(selector, ':');
}

}  // namespace st
