#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace python {

struct SyntaxError {
  std::size_t line;
  std::string message;
};

struct Token {
  /// A Symbol is a keyword or punctuation.
  enum class Type : std::uint8_t { Name, Number, String, Symbol, Newline, Indent, Dedent, End };

  Type type;
  std::string text;  ///< Of a string, what it stands for.
  std::size_t line;

  [[nodiscard]] bool is(std::string_view symbol) const {
    return type == Type::Symbol && text == symbol;
  }
};

/// Each line of code ends with a Newline, and each Indent has its Dedent. Throws SyntaxError.
std::vector<Token> tokenize(std::string_view source);

}  // namespace python
