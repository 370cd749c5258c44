// Recursive descent for statements, precedence climbing for expressions.
#include "parser.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <string>
#include <utility>

#include "lexer.hpp"
#include "operators.hpp"
#include "scopes.hpp"

namespace sprig {
namespace {

using Kind = Token::Kind;
using Scope = Scopes::Scope;

enum Precedence : std::uint8_t { Lowest, Disjunction, Conjunction, Comparison, Sum, Product };

struct Infix {
  std::string_view symbol;
  Precedence precedence;
  NodePtr (*make)(Place, NodePtr, NodePtr);
};

template <class T>
NodePtr make_infix(Place place, NodePtr left, NodePtr right) {
  return std::make_unique<T>(place, std::move(left), std::move(right));
}

constexpr auto infixes = std::to_array<Infix>({
    {"or", Disjunction, make_infix<Or>},
    {"and", Conjunction, make_infix<And>},
    {"==", Comparison, make_infix<Binary<Equal>>},
    {"!=", Comparison, make_infix<Binary<NotEqual>>},
    {"<", Comparison, make_infix<Binary<Less>>},
    {"<=", Comparison, make_infix<Binary<LessOrEqual>>},
    {">", Comparison, make_infix<Binary<Greater>>},
    {">=", Comparison, make_infix<Binary<GreaterOrEqual>>},
    {"+", Sum, make_infix<Binary<Add>>},
    {"-", Sum, make_infix<Binary<Subtract>>},
    {"*", Product, make_infix<Binary<Multiply>>},
    {"/", Product, make_infix<Binary<Divide>>},
    {"%", Product, make_infix<Binary<Remainder>>},
});

NodePtr constant(Value value) { return std::make_unique<Constant>(value); }

template <class Number>
NodePtr number(const Token& token) {
  const char* const begin = token.text.data();
  Number value{};
  if (std::from_chars(begin, begin + token.text.size(), value).ec != std::errc()) {
    fail_syntax(token.place, "this number does not fit in 64 bits");
  }
  return constant(Value::of(value));
}

class Parser {
 public:
  Parser(std::string_view source, Program& program)
      : tokens_(tokenize(source)), program_(program) {}

  void script() {
    std::vector<NodePtr> statements;
    while (peek().kind != Kind::End) {
      statements.push_back(statement());
    }
    program_.script = std::make_unique<Block>(std::move(statements));
    program_.height = deepest_;
  }

 private:
  /// Which jumps are allowed here.
  struct Context {
    bool in_function = false;
    bool in_loop = false;
  };

  /// One level further down the tree, for as long as this object lives.
  class Level {
   public:
    explicit Level(Parser& parser) : parser_(parser) { parser.reach(++parser.level_); }
    Level(const Level&) = delete;
    Level& operator=(const Level&) = delete;
    ~Level() { --parser_.level_; }

   private:
    Parser& parser_;
  };

  void reach(std::size_t level) {
    if (level > max_nesting) {
      fail_syntax(peek().place, "nested more than " + std::to_string(max_nesting) + " levels deep");
    }
    deepest_ = std::max(deepest_, level);
  }

  // ---- Tokens ----------------------------------------------------------------------------------

  [[nodiscard]] const Token& peek(std::size_t ahead = 0) const {
    return tokens_[std::min(next_ + ahead, tokens_.size() - 1)];
  }

  const Token& take() { return tokens_[next_++]; }

  bool accept(std::string_view symbol) {
    const bool found = peek().text == symbol;
    next_ += found ? 1 : 0;
    return found;
  }

  [[noreturn]] void fail_expected(const std::string& wanted) const {
    const std::string found =
        peek().kind == Kind::End ? "the end of the file" : "'" + std::string(peek().text) + "'";
    fail_syntax(peek().place, "expected " + wanted + ", found " + found);
  }

  void expect(std::string_view symbol) {
    if (!accept(symbol)) {
      fail_expected("'" + std::string(symbol) + "'");
    }
  }

  const Token& expect_name() {
    if (peek().kind != Kind::Name) {
      fail_expected("a name");
    }
    return take();
  }

  Global& global(const Token& name) {
    const std::string text(name.text);
    Global& entry = program_.globals[text];
    entry.name = text;
    return entry;
  }

  // ---- Statements ------------------------------------------------------------------------------

  NodePtr statement() {
    const Level level(*this);
    const Place place = peek().place;
    if (peek().text == "{") {
      return block();
    }
    if (accept("if")) {
      return if_statement();
    }
    if (accept("while")) {
      return while_statement(place);
    }
    if (accept("try")) {
      return try_statement();
    }
    if (peek(1).kind == Kind::Name && accept("fun")) {
      return function_definition(place);
    }
    NodePtr node = simple_statement(place);
    expect(";");
    return node;
  }

  NodePtr simple_statement(Place place) {
    if (accept("let")) {
      return let_statement();
    }
    if (accept("print")) {
      return std::make_unique<Print>(expression_list(";"));
    }
    if (accept("throw")) {
      return std::make_unique<Throw>(place, expression());
    }
    if (accept("return")) {
      if (!context_.in_function) {
        fail_syntax(place, "'return' outside a function");
      }
      return peek().text == ";" ? constant(Value::nil()) : expression();
    }
    if (peek().text == "break" || peek().text == "continue") {
      if (!context_.in_loop) {
        fail_syntax(place, "'" + std::string(peek().text) + "' outside a loop");
      }
      return constant(Value::signal(take().text == "break" ? Tag::Break : Tag::Continue));
    }
    if (peek(1).text == "=") {
      return assignment();
    }
    return std::make_unique<Discard>(expression());
  }

  NodePtr block() {
    const Scope scope(scopes_, Scope::Kind::Block);
    return block_in_open_scope();
  }

  NodePtr block_in_open_scope() {
    const Level level(*this);
    expect("{");
    std::vector<NodePtr> statements;
    while (peek().text != "}" && peek().kind != Kind::End) {
      statements.push_back(statement());
    }
    expect("}");
    if (statements.size() == 1) {
      return std::move(statements.front());
    }
    return std::make_unique<Block>(std::move(statements));
  }

  NodePtr let_statement() {
    const Token& name = expect_name();
    // The value comes first: in it, the name still means what it meant before.
    NodePtr value = accept("=") ? expression() : constant(Value::nil());
    if (scopes_.at_top_level()) {
      return std::make_unique<DefineGlobal>(global(name), std::move(value));
    }
    return std::make_unique<SetLocal>(scopes_.declare(name), std::move(value));
  }

  NodePtr assignment() {
    const Token& name = expect_name();
    expect("=");
    if (const auto slot = scopes_.find(name)) {
      return std::make_unique<SetLocal>(*slot, expression());
    }
    return std::make_unique<SetGlobal>(name.place, global(name), expression());
  }

  NodePtr if_statement() {
    NodePtr condition = expression();
    NodePtr then = block();
    NodePtr otherwise;
    if (accept("else")) {
      otherwise = peek().text == "if" ? statement() : block();
    }
    return std::make_unique<If>(std::move(condition), std::move(then), std::move(otherwise));
  }

  NodePtr while_statement(Place place) {
    NodePtr condition = expression();
    const bool was_in_loop = std::exchange(context_.in_loop, true);
    NodePtr body = block();
    context_.in_loop = was_in_loop;
    return std::make_unique<While>(place, std::move(condition), std::move(body));
  }

  NodePtr try_statement() {
    NodePtr body = block();
    expect("catch");
    const Scope scope(scopes_, Scope::Kind::Block);
    const std::size_t slot = scopes_.declare(expect_name());
    return std::make_unique<Try>(std::move(body), slot, block_in_open_scope());
  }

  NodePtr function_definition(Place place) {
    const Token& name = expect_name();
    if (scopes_.find(name)) {
      fail_syntax(name.place,
                  "'fun' defines a global, but '" + std::string(name.text) + "' is a local");
    }
    return std::make_unique<DefineGlobal>(global(name), function(place, name.text));
  }

  NodePtr function(Place place, std::string_view name) {
    const Scope scope(scopes_, Scope::Kind::Function);
    std::size_t arity = 0;
    expect("(");
    if (peek().text != ")") {
      do {
        arity = scopes_.declare(expect_name()) + 1;
      } while (accept(","));
    }
    expect(")");
    const Context outer = std::exchange(context_, {.in_function = true});
    NodePtr body = block_in_open_scope();
    context_ = outer;
    program_.functions.push_back({std::string(name), place, arity, std::move(body)});
    return constant(Value::of(&program_.functions.back()));
  }

  // ---- Expressions -----------------------------------------------------------------------------

  /// Takes calls, and the operators that bind more tightly than `above`.
  NodePtr expression(Precedence above = Lowest) {
    const Level level(*this);
    // In `a + b + c` the parser loops, yet each operator pushes all before it one level down. So
    // measure this expression alone, and add a level for each.
    const std::size_t deepest_before = std::exchange(deepest_, level_);
    NodePtr left = operand();
    while (true) {
      const Place place = peek().place;
      const auto* infix = std::ranges::find(infixes, peek().text, &Infix::symbol);
      if (accept("(")) {
        reach(deepest_ + 1);
        left = std::make_unique<Call>(place, std::move(left), expression_list(")"));
        expect(")");
      } else if (infix != infixes.end() && infix->precedence > above) {
        reach(deepest_ + 1);
        take();
        left = infix->make(place, std::move(left), expression(infix->precedence));
      } else {
        deepest_ = std::max(deepest_, deepest_before);
        return left;
      }
    }
  }

  std::vector<NodePtr> expression_list(std::string_view closer) {
    std::vector<NodePtr> items;
    if (peek().text != closer) {
      do {
        if (items.size() == max_slots) {
          fail_syntax(peek().place, "more than " + std::to_string(max_slots) + " arguments");
        }
        items.push_back(expression());
      } while (accept(","));
    }
    return items;
  }

  NodePtr operand() {
    const Place place = peek().place;
    switch (peek().kind) {
      case Kind::Int: return number<std::int64_t>(take());
      case Kind::Float: return number<double>(take());
      case Kind::String: return string(take());
      case Kind::Name: return variable(take());
      default: break;
    }
    if (accept("nil")) {
      return constant(Value::nil());
    }
    if (peek().text == "true" || peek().text == "false") {
      return constant(Value::of(take().text == "true"));
    }
    if (accept("-")) {
      return std::make_unique<Negate>(place, expression(Product));
    }
    if (accept("not")) {
      return std::make_unique<Not>(expression(Conjunction));
    }
    if (accept("fun")) {
      return function(place, "anonymous");
    }
    if (!accept("(")) {
      fail_expected("an expression");
    }
    NodePtr inner = expression();
    expect(")");
    return inner;
  }

  NodePtr string(const Token& token) {
    const std::string_view text = token.text.substr(1, token.text.size() - 2);
    return constant(Value::of(program_.strings.emplace(text).first->c_str()));
  }

  NodePtr variable(const Token& name) {
    if (const auto slot = scopes_.find(name)) {
      return std::make_unique<GetLocal>(*slot);
    }
    return std::make_unique<GetGlobal>(name.place, global(name));
  }

  std::vector<Token> tokens_;
  std::size_t next_ = 0;
  Program& program_;
  Scopes scopes_;
  Context context_;
  std::size_t level_ = 0;    ///< Of the node being parsed.
  std::size_t deepest_ = 0;  ///< The lowest level of the tree so far.
};

}  // namespace

Program parse(std::string_view source) {
  Program program;
  Parser(source, program).script();
  return program;
}

}  // namespace sprig
