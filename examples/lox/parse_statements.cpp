// Declarations and statements, by recursive descent.
#include <string>

#include "operators.hpp"
#include "parser.hpp"
#include "statements.hpp"

namespace lox {
namespace {

ExpressionPtr nil_literal() { return std::make_unique<Literal>(nil()); }

StatementPtr in_sequence(StatementPtr first, StatementPtr second, SlotRange locals = {}) {
  std::vector<StatementPtr> both;
  if (first != nullptr) {
    both.push_back(std::move(first));
  }
  both.push_back(std::move(second));
  return std::make_unique<Block>(std::move(both), locals);
}

template <class Way>
StatementPtr make_definition(Way access, ExpressionPtr value) {
  return std::make_unique<DefineVariable<Way>>(access, std::move(value));
}

}  // namespace

void Parser::script() {
  std::vector<StatementPtr> statements;
  while (!tokens_.at_end()) {
    statements.push_back(declaration());
  }
  tokens_.finish();
  program_.script = std::make_unique<Block>(std::move(statements));
  program_.frame_size = scopes_.frame_size();
  program_.height = height_;
}

// ---- Declarations ------------------------------------------------------------------------------

StatementPtr Parser::declaration() {
  StatementPtr node;
  if (tokens_.accept("var")) {
    node = variable_declaration();
  } else if (tokens_.accept("fun")) {
    node = named_declaration("function name", &Parser::function_value);
  } else if (tokens_.accept("class")) {
    node = named_declaration("class name", &Parser::class_value);
  } else {
    node = statement();
  }
  tokens_.recover();
  return node;
}

Local* Parser::declare_local(const Token& name) {
  const Name interned = program_.intern(name.text);
  if (scopes_.is_in_this_block(interned)) {
    tokens_.report(name, "Already a variable with this name in this scope.");
  }
  return scopes_.declare(interned);
}

StatementPtr Parser::variable_declaration() {
  const Token token = tokens_.expect_identifier("variable name");
  const Name name = program_.intern(token.text);
  const auto initializer = [this] {
    ExpressionPtr value = tokens_.accept("=") ? expression() : nil_literal();
    tokens_.expect(";", "after variable declaration");
    return value;
  };
  if (scopes_.is_top_level()) {
    return make_definition(GlobalAccess{&program_.global(name), token.place}, initializer());
  }
  const LocalAccess access{declare_local(token)};
  scopes_.find(name)->is_ready = false;
  ExpressionPtr value = initializer();
  scopes_.find(name)->is_ready = true;
  return make_definition(access, std::move(value));
}

/// A function or a class. Unlike a variable, it may refer to itself.
StatementPtr Parser::named_declaration(std::string_view what,
                                       ExpressionPtr (Parser::*value)(Name)) {
  const Level level(*this);
  const Token token = tokens_.expect_identifier(what);
  const Name name = program_.intern(token.text);
  if (scopes_.is_top_level()) {
    return make_definition(GlobalAccess{&program_.global(name), token.place}, (this->*value)(name));
  }
  const LocalAccess access{declare_local(token)};
  ExpressionPtr made = (this->*value)(name);
  if (!scopes_.find(name)->is_captured) {
    return make_definition(access, std::move(made));
  }
  // It is captured before it has its value, so it needs a cell.
  scopes_.note_assignment(name);
  return in_sequence(make_definition(access, nil_literal()),
                     std::make_unique<Discard>(
                         std::make_unique<SetVariable<LocalAccess>>(access, std::move(made))));
}

ExpressionPtr Parser::function_value(Name name) {
  return std::make_unique<MakeClosure>(function(name, Context::Function));
}

ExpressionPtr Parser::class_value(Name name) {
  scopes_.begin_block();
  Superclass super = tokens_.accept("<") ? superclass(name) : Superclass{};
  classes_.push_back({{}, super.value != nullptr});
  tokens_.expect("{", "before class body");
  while (!tokens_.peek().is("}") && !tokens_.at_end()) {
    const Name selector = program_.intern(tokens_.expect_identifier("method name").text);
    const Function* method =
        function(selector, *selector == "init" ? Context::Initializer : Context::Method);
    classes_.back().members.methods.push_back(method);
  }
  tokens_.expect("}", "after class body");
  auto node =
      std::make_unique<MakeClass>(name, std::move(classes_.back().members), std::move(super));
  classes_.pop_back();
  scopes_.end_block();
  return node;
}

Superclass Parser::superclass(Name subclass) {
  const Token token = tokens_.expect_identifier("superclass name");
  if (token.text == *subclass) {
    tokens_.report(token, "A class can't inherit from itself.");
  }
  return {read(token.text), scopes_.declare(program_.intern("super")), token.place};
}

const Function* Parser::function(Name name, Context context) {
  Function& made = program_.functions.emplace_back();
  made.name = name;
  made.place = tokens_.last().place;
  const Context outer = std::exchange(context_, context);
  scopes_.begin_function();
  made.parameters = parameters();
  tokens_.expect("{", "before function body");
  std::vector<StatementPtr> statements = rest_of_block();
  statements.push_back(bare_return());
  made.body = StatementPtr(std::make_unique<Block>(std::move(statements)));
  scopes_.end_function(made);
  context_ = outer;
  return &made;
}

std::vector<const Local*> Parser::parameters() {
  std::vector<const Local*> locals;
  if (context_ != Context::Function) {
    locals.push_back(scopes_.declare(program_.intern("this")));
  }
  tokens_.expect("(", "after function name");
  if (!tokens_.peek().is(")")) {
    std::size_t count = 0;
    do {
      if (++count > max_arguments) {
        tokens_.report(tokens_.peek(), "Can't have more than 255 parameters.");
      }
      locals.push_back(declare_local(tokens_.expect_identifier("parameter name")));
    } while (tokens_.accept(","));
  }
  tokens_.expect(")", "after parameters");
  return locals;
}

// ---- Statements --------------------------------------------------------------------------------

StatementPtr Parser::statement() {
  const Level level(*this);
  if (tokens_.accept("{")) {
    scopes_.begin_block();
    std::vector<StatementPtr> statements = rest_of_block();
    return std::make_unique<Block>(std::move(statements), scopes_.end_block());
  }
  if (tokens_.accept("print")) {
    ExpressionPtr value = expression();
    tokens_.expect(";", "after value");
    return std::make_unique<Print>(std::move(value));
  }
  if (tokens_.accept("if")) {
    return if_statement();
  }
  if (tokens_.accept("while")) {
    return while_statement();
  }
  if (tokens_.accept("for")) {
    return for_statement();
  }
  return tokens_.accept("return") ? return_statement() : expression_statement();
}

std::vector<StatementPtr> Parser::rest_of_block() {
  std::vector<StatementPtr> statements;
  while (!tokens_.peek().is("}") && !tokens_.at_end()) {
    statements.push_back(declaration());
  }
  tokens_.expect("}", "after block");
  return statements;
}

StatementPtr Parser::expression_statement() {
  ExpressionPtr value = expression();
  tokens_.expect(";", "after expression");
  return std::make_unique<Discard>(std::move(value));
}

StatementPtr Parser::if_statement() {
  tokens_.expect("(", "after 'if'");
  ExpressionPtr condition = expression();
  tokens_.expect(")", "after condition");
  StatementPtr then = statement();
  StatementPtr otherwise = tokens_.accept("else") ? statement() : nullptr;
  return std::make_unique<If>(std::move(condition), std::move(then), std::move(otherwise));
}

StatementPtr Parser::while_statement() {
  const Place place = tokens_.last().place;
  tokens_.expect("(", "after 'while'");
  ExpressionPtr condition = expression();
  tokens_.expect(")", "after condition");
  return std::make_unique<Loop>(place, std::move(condition), statement());
}

/// `{ start; while (condition) { body; step; } }`
StatementPtr Parser::for_statement() {
  const Place place = tokens_.last().place;
  scopes_.begin_block();
  tokens_.expect("(", "after 'for'");
  StatementPtr start;
  if (!tokens_.accept(";")) {
    start = tokens_.accept("var") ? variable_declaration() : expression_statement();
  }
  ExpressionPtr condition =
      tokens_.peek().is(";") ? std::make_unique<Literal>(weft::the_true()) : expression();
  tokens_.expect(";", "after loop condition");
  ExpressionPtr step = tokens_.peek().is(")") ? nullptr : expression();
  tokens_.expect(")", "after for clauses");
  StatementPtr body = statement();
  if (step != nullptr) {
    body = in_sequence(std::move(body), std::make_unique<Discard>(std::move(step)));
  }
  auto loop = std::make_unique<Loop>(place, std::move(condition), std::move(body));
  return in_sequence(std::move(start), std::move(loop), scopes_.end_block());
}

StatementPtr Parser::return_statement() {
  const Token keyword = tokens_.last();
  if (context_ == Context::Script) {
    tokens_.report(keyword, "Can't return from top-level code.");
  }
  if (tokens_.accept(";")) {
    return bare_return();
  }
  if (context_ == Context::Initializer) {
    tokens_.report(keyword, "Can't return a value from an initializer.");
  }
  ExpressionPtr value = expression();
  tokens_.expect(";", "after return value");
  return std::make_unique<Return>(std::move(value));
}

StatementPtr Parser::bare_return() {
  return std::make_unique<Return>(context_ == Context::Initializer ? read("this") : nil_literal());
}

}  // namespace lox
