// The parser's view of the source: one token of look-ahead, and the errors so far.
//
// An error does not stop the parser. It goes on in silence up to the next statement, so that one
// run reports many mistakes and none of their echoes.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "lexer.hpp"

namespace lox {

class Tokens {
 public:
  explicit Tokens(std::string_view source) : lexer_(source) { advance(); }

  [[nodiscard]] const Token& peek() const { return next_; }
  [[nodiscard]] const Token& last() const { return last_; }
  [[nodiscard]] bool at_end() const { return next_.type == Token::Type::End; }

  Token advance();
  /// Advances if the next token is this symbol or keyword.
  bool accept(std::string_view spelling);
  /// Likewise, and otherwise reports "Expect ';' `where`."
  void expect(std::string_view spelling, std::string_view where);
  /// Reports "Expect `what`." unless an identifier is next.
  Token expect_identifier(std::string_view what);

  void report(const Token& token, std::string_view message);
  /// For an error that the parser cannot go on from. Throws CompileError.
  [[noreturn]] void give_up(std::string_view message);
  /// After an error, skips to where a statement is likely to start.
  void recover();
  /// Throws CompileError if anything was reported.
  void finish() const;

 private:
  Lexer lexer_;
  Token last_;
  Token next_;
  std::string errors_;
  std::size_t error_count_ = 0;
  bool is_recovering_ = false;
};

}  // namespace lox
