// From tokens to a tree, in one pass that also resolves variables. After an error it still makes
// nodes, but they never run.
#pragma once

#include <cstddef>
#include <memory>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "calls.hpp"
#include "classes.hpp"
#include "program.hpp"
#include "scopes.hpp"
#include "tokens.hpp"

namespace lox {

/// Parsing, running and destroying a tree all recurse, so its height is limited.
inline constexpr std::size_t max_nesting = 500;
inline constexpr std::size_t max_arguments = 255;

class Parser {
 public:
  Parser(std::string_view source, Program& program)
      : tokens_(source), program_(program), scopes_(program) {}

  /// Fills the program. Throws CompileError.
  void script();

 private:
  enum class Precedence {
    None,
    Assignment,
    Or,
    And,
    Equality,
    Comparison,
    Sum,
    Product,
    Unary,
    Call
  };
  enum class Context { Script, Function, Method, Initializer };

  struct ClassContext {
    Members members;
    bool has_superclass = false;
  };

  /// One level of nesting, for as long as it lives.
  class Level {
   public:
    explicit Level(Parser& parser);
    Level(const Level&) = delete;
    Level& operator=(const Level&) = delete;
    ~Level();

    /// All that was parsed in this level becomes an operand, as `a + b` does in `a + b + c`.
    void sink();

   private:
    Parser& parser_;
    std::size_t outer_height_;
  };

  // parse_statements.cpp
  StatementPtr declaration();
  StatementPtr variable_declaration();
  StatementPtr named_declaration(std::string_view what, ExpressionPtr (Parser::*value)(Name));
  ExpressionPtr function_value(Name name);
  ExpressionPtr class_value(Name name);
  Superclass superclass(Name subclass);
  const Function* function(Name name, Context context);
  std::vector<const Local*> parameters();
  Local* declare_local(const Token& name);
  StatementPtr statement();
  std::vector<StatementPtr> rest_of_block();
  StatementPtr expression_statement();
  StatementPtr if_statement();
  StatementPtr while_statement();
  StatementPtr for_statement();
  StatementPtr return_statement();
  StatementPtr bare_return();

  // parse_expressions.cpp
  static Precedence precedence_of(const Token& token);
  ExpressionPtr expression(Precedence loosest = Precedence::Assignment);
  ExpressionPtr prefix(bool may_assign);
  ExpressionPtr infix(ExpressionPtr left, bool may_assign);
  ExpressionPtr binary(const Token& symbol, ExpressionPtr left, Precedence tighter);
  ExpressionPtr property(ExpressionPtr object, bool may_assign, bool is_this);
  ExpressionPtr variable(const Token& name, bool may_assign);
  ExpressionPtr read(std::string_view name);
  ExpressionPtr super_access();
  ExpressionPtr string_literal(std::string_view quoted);
  Arguments arguments();

  Tokens tokens_;
  Program& program_;
  Scopes scopes_;
  Context context_ = Context::Script;
  std::vector<ClassContext> classes_;
  std::unordered_map<std::string_view, Ref> strings_;  ///< Nothing collects during a parse.
  std::size_t depth_ = 0;
  std::size_t height_ = 0;  ///< The greatest depth within the innermost Level.
};

}  // namespace lox
