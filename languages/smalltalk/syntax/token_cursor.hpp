// The tokens of a text, and how far the parser has come in them.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "syntax/ast.hpp"
#include "syntax/lexer.hpp"

namespace st {

class TokenCursor {
 public:
  using enum Token::Kind;

  TokenCursor(const SourcePointer& source, Excerpt excerpt)
      : source_(source), tokens_(tokenize(*source, excerpt)) {}
  explicit TokenCursor(const SourcePointer& source) : TokenCursor(source, source->whole()) {}

  [[nodiscard]] const SourcePointer& source() const { return source_; }
  [[nodiscard]] bool at_end() const { return peek().kind == End; }
  /// The token that was taken last.
  [[nodiscard]] const Token& previous() const { return tokens_[next_ - 1]; }

  [[nodiscard]] const Token& peek(std::size_t ahead = 0) const {
    return tokens_[std::min(next_ + ahead, tokens_.size() - 1)];
  }
  const Token& take() { return tokens_[next_++]; }

  [[nodiscard]] bool at(std::string_view text, std::size_t ahead = 0) const {
    const Token& token = peek(ahead);
    return (token.kind == Punctuation || token.kind == Operator || token.kind == Identifier) &&
           token.text == text;
  }

  bool accept(std::string_view text) {
    const bool found = at(text);
    next_ += found ? 1 : 0;
    return found;
  }

  /// The lexer joins the bars of `[:a || b | ]` into one operator, so this takes just the first.
  bool accept_bar() {
    if (at("||")) {
      tokens_[next_].text = "|";
      return true;
    }
    return accept("|");
  }

  void expect(const std::string& text) {
    if (!(text == "|" ? accept_bar() : accept(text))) {
      fail("'" + text + "'");
    }
  }

  [[noreturn]] void fail(const std::string& expected) const {
    source_->fail(peek().place, "expected " + expected + (at_end() ? " before the end" : ""));
  }

  ast::Name name(const std::string& purpose) {
    if (peek().kind != Identifier) {
      fail(purpose);
    }
    const Token& token = take();
    return {token.text, token.place};
  }

  /// Calls `rule`. The limit on such calls keeps any text from overflowing the native stack.
  template <class Rule>
  auto nested(Rule rule) {
    if (++nesting_ > max_nesting) {
      source_->fail(peek().place, "this is nested more than 1000 levels deep");
    }
    auto result = rule();
    --nesting_;
    return result;
  }

 private:
  static constexpr int max_nesting = 1000;

  SourcePointer source_;
  std::vector<Token> tokens_;
  std::size_t next_ = 0;
  int nesting_ = 0;
};

}  // namespace st
