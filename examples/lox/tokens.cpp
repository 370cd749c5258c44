#include "tokens.hpp"

#include <algorithm>
#include <array>

namespace lox {
namespace {

constexpr std::size_t max_errors = 50;

bool starts_statement(const Token& token) {
  constexpr std::array starters = {"class", "for", "fun", "if", "print", "return", "var", "while"};
  return std::ranges::any_of(starters, [&](const char* word) { return token.is(word); });
}

std::string where_is(const Token& token) {
  constexpr std::size_t max_quoted = 80;
  switch (token.type) {
    case Token::Type::Error: return "";
    case Token::Type::End: return " at end";
    default:
      // A string may hold anything, but an error is one line.
      constexpr std::string_view stops("\0\r\n", 3);
      const auto shown =
          token.text.substr(0, std::min(token.text.find_first_of(stops), max_quoted));
      return " at '" + std::string(shown) + (shown.size() < token.text.size() ? "...'" : "'");
  }
}

}  // namespace

Token Tokens::advance() {
  last_ = next_;
  for (next_ = lexer_.next(); next_.type == Token::Type::Error; next_ = lexer_.next()) {
    report(next_, next_.text);
  }
  return last_;
}

bool Tokens::accept(std::string_view spelling) {
  const bool is_next = next_.is(spelling);
  if (is_next) {
    advance();
  }
  return is_next;
}

void Tokens::expect(std::string_view spelling, std::string_view where) {
  if (!accept(spelling)) {
    report(next_, "Expect '" + std::string(spelling) + "' " + std::string(where) + '.');
  }
}

Token Tokens::expect_identifier(std::string_view what) {
  if (next_.type == Token::Type::Identifier) {
    return advance();
  }
  report(next_, "Expect " + std::string(what) + '.');
  return {Token::Type::Identifier, "", next_.place};
}

void Tokens::report(const Token& token, std::string_view message) {
  if (is_recovering_) {
    return;
  }
  is_recovering_ = true;
  if (error_count_ == max_errors) {
    throw CompileError(errors_ + "\nToo many errors.");
  }
  errors_ += error_count_++ == 0 ? "" : "\n";
  errors_ += token.place.text() + " Error" + where_is(token) + ": " + std::string(message);
}

void Tokens::give_up(std::string_view message) {
  report(next_, message);
  throw CompileError(errors_);
}

void Tokens::recover() {
  if (is_recovering_) {
    while (!at_end() && !last_.is(";") && !starts_statement(next_)) {
      advance();
    }
    is_recovering_ = false;
  }
}

void Tokens::finish() const {
  if (error_count_ != 0) {
    throw CompileError(errors_);
  }
}

}  // namespace lox
