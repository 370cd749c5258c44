#include "syntax/lexer.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "syntax/number_literal.hpp"
#include "syntax/unicode.hpp"

namespace st {
namespace {

bool is_among(char c, std::string_view set) { return std::ranges::count(set, c) != 0; }
bool is_digit(char c) { return c >= '0' && c <= '9'; }

bool starts_with_operator(std::string_view text, Dialect dialect) {
  constexpr std::u32string_view in_both = U"~&|*/\\+=><,@%-";
  constexpr std::u32string_view in_pharo = U"?!±·×÷";
  const char32_t code = unicode::decode_first(text).code;
  return std::ranges::count(in_both, code) != 0 ||
         (dialect == Dialect::Pharo && std::ranges::count(in_pharo, code) != 0);
}

class Lexer {
  using Kind = Token::Kind;

 public:
  Lexer(const Source& source, Excerpt excerpt)
      : source_(source), text_(source.text().substr(0, excerpt.end)), here_(excerpt.start) {
    if (here_.offset == 0 && accept("#!")) {
      skip_while([](char c) { return c != '\n'; });
    }
  }

  Token next() {
    skip_blanks();
    start_ = here_;
    Token result = scan();
    result.end = here_.offset;
    return result;
  }

 private:
  Token scan() {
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
    if (at_operator()) {
      do {
        advance();
      } while (at_operator() && !at_sign_of_number());
      return token(Kind::Operator);
    }
    while (source_.is_pharo() && rest().starts_with("##")) {
      start_.offset = ++here_.offset;
    }
    if (accept(":=") || accept("#(") || (source_.is_pharo() && accept("#["))) {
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
      const auto code = static_cast<std::uint32_t>(unicode::decode_first(rest()).code);
      source_.fail(start_, fmt::format("unexpected character U+{:04X}", code));
    }
    advance();
    return token(Kind::Punctuation);
  }

  [[nodiscard]] std::string_view rest() const { return text_.substr(here_.offset); }
  [[nodiscard]] char peek(std::size_t ahead = 0) const {
    return ahead < rest().size() ? rest()[ahead] : '\0';
  }
  [[nodiscard]] bool at_letter() const {
    return unicode::is_letter(unicode::decode_first(rest()).code) ||
           (source_.is_pharo() && peek() == '_');
  }
  [[nodiscard]] bool at_operator() const {
    return starts_with_operator(rest(), source_.form().dialect);
  }
  /// So that `1@-2` is no send of `@-`.
  [[nodiscard]] bool at_sign_of_number() const {
    return source_.is_pharo() && peek() == '-' && is_digit(peek(1));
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
    const Kind kind = literal.kind == ast::Literal::Kind::Integer  ? Kind::Integer
                      : literal.kind == ast::Literal::Kind::Double ? Kind::Double
                                                                   : Kind::Scaled;
    return {kind, std::move(literal.value), start_};
  }

  std::string symbol() {
    if (accept("'")) {
      return quoted();
    }
    if (at_operator()) {
      while (at_operator()) {
        advance();
      }
    } else if (at_letter()) {
      do {
        skip_name();
      } while (accept_keyword_colon() && (at_letter() || source_.is_pharo()));
    } else {
      source_.fail(start_, "expected a selector, a string or '(' after '#'");
    }
    return lexeme().substr(1);
  }

  /// The category of a Tonel method is in STON's syntax, where a backslash escapes the quote.
  [[nodiscard]] bool is_in_category() const {
    const std::string_view before = text_.substr(0, start_.offset);
    return source_.form().is_saved_by_pharo && before.ends_with("\n{ #category : ");
  }

  std::string quoted() {
    const bool has_escapes = !source_.is_pharo() || is_in_category();
    std::string value;
    while (!rest().empty()) {
      const Place place = here_;
      if (accept("''")) {
        value += '\'';
      } else if (accept("'")) {
        return value;
      } else if (source_.form().is_saved_by_pharo && peek() == '\n') {
        value += '\r';
        advance();
      } else if (has_escapes && accept("\\")) {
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
  std::string_view text_;  ///< Up to the end of the excerpt.
  Place here_;
  Place start_;
};

}  // namespace

std::vector<Token> tokenize(const Source& source, Excerpt excerpt) {
  Lexer lexer(source, excerpt);
  std::vector<Token> tokens;
  constexpr std::size_t most_reserved = 1 << 16;  // A long text may be one long string.
  tokens.reserve(std::min((excerpt.end - excerpt.start.offset) / 4, most_reserved));
  do {
    tokens.push_back(lexer.next());
  } while (tokens.back().kind != Token::Kind::End);
  return tokens;
}

void for_each_token(const Source& source, const std::function<void(const Token&)>& visit) {
  Lexer lexer(source, source.whole());
  for (Token token = lexer.next(); token.kind != Token::Kind::End; token = lexer.next()) {
    visit(token);
  }
}

void OpenBrackets::add_line(std::string_view line) {
  for (std::size_t i = 0; i < line.size(); ++i) {
    const char c = line[i];
    if (quote_ == '\0' && c == '$') {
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

bool is_capitalized(std::string_view name) {
  const char32_t initial = unicode::decode_first(name).code;
  return unicode::to_lower(initial) != initial;
}

bool is_identifier(std::string_view text) {
  return !text.empty() && !is_digit(text.front()) &&
         std::ranges::all_of(unicode::decode(text), [](char32_t code) {
           return unicode::is_letter(code) || code == '_' || (code >= '0' && code <= '9');
         });
}

std::size_t arity_of(std::string_view selector) {
  return starts_with_operator(selector, Dialect::Pharo) ? 1 : std::ranges::count(selector, ':');
}

}  // namespace st
