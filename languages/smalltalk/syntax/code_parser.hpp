// Methods, statements and expressions, by recursive descent. Each function throws ProgramError.
#pragma once

#include "syntax/token_cursor.hpp"

namespace st {

class CodeParser : public TokenCursor {
 public:
  using TokenCursor::TokenCursor;

  /// What follows a method's selector and parameters.
  enum class Body {
    Parenthesized,  ///< `= ( ... )`, as in SOM.
    Bracketed,      ///< `[ ... ]`, as in Tonel.
    Any,            ///< The first, or else statements up to the end of the text, as in `compile:`.
  };

  ast::Method method(Body form);
  /// The names between two bars, if a bar comes next.
  std::vector<ast::Name> variables();
  ast::Node statement();

 private:
  void pattern(ast::Method& method);
  void parenthesized_body(ast::Method& method);
  void refinement(ast::Method& method);
  void method_body(ast::Node& body, const std::string& closer);
  void pragmas(ast::Node& body);
  void statements(ast::Node& owner, const std::string& closer);

  ast::Node expression();
  ast::Node cascade();
  ast::Node messages(ast::Node receiver);
  ast::Node binary_messages(ast::Node receiver);
  ast::Node unary_messages(ast::Node receiver);
  ast::Node message_to(ast::Node receiver);
  ast::Node primary();
};

}  // namespace st
