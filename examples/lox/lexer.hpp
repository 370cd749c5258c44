// From text to tokens.
#pragma once

#include <cstddef>
#include <string_view>

#include "error.hpp"

namespace lox {

struct Token {
  enum class Type { Symbol, Keyword, Identifier, Number, String, Error, End };

  Type type = Type::End;
  std::string_view text;  ///< As in the source; for an Error, the message.
  Place place;            ///< Of its last character.

  /// Is it this symbol or keyword?
  [[nodiscard]] bool is(std::string_view spelling) const {
    return (type == Type::Symbol || type == Type::Keyword) && text == spelling;
  }
};

class Lexer {
 public:
  explicit Lexer(std::string_view source);

  /// Returns End again and again once the source is used up.
  Token next();

 private:
  void skip_blanks();
  /// How far it is to the first character from `start` on that fails `test`.
  [[nodiscard]] std::size_t span(std::size_t start, bool (*test)(char)) const;
  std::string_view consume(std::size_t length);
  Token take(Token::Type type, std::size_t length);
  Token reject(std::size_t length, std::string_view message);

  std::string_view rest_;
  Place place_;
};

}  // namespace lox
