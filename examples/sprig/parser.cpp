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
  NodePtr (*make)(Place, std::size_t, NodePtr, NodePtr);
};

template <class T>
NodePtr make_infix(Place place, std::size_t slot, NodePtr left, NodePtr right) {
  return std::make_unique<T>(place, slot, std::move(left), std::move(right));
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

NodePtr constant(Ref value) { return std::make_unique<Constant>(value); }

template <class Number>
bool read_number(const Token& token, Number& number) {
  const char* const begin = token.text.data();
  return std::from_chars(begin, begin + token.text.size(), number).ec == std::errc();
}

NodePtr integer_literal(const Token& token) {
  std::int64_t number = 0;
  if (!read_number(token, number) || !weft::fits_integer(number)) {
    fail_syntax(token.place, "this number does not fit in 61 bits");
  }
  return constant(weft::box_integer(number));
}

NodePtr float_literal(const Token& token) {
  double number = 0;
  if (!read_number(token, number)) {
    fail_syntax(token.place, "this number does not fit in a float");
  }
  return constant(weft::box_float(number));
}

NodePtr string_literal(const Token& token) {
  return constant(make_string(token.text.substr(1, token.text.size() - 2)));
}

class Parser {
 public:
  Parser(std::string_view source, Program& program)
      : tokens_(tokenize(source)), program_(program), script_scopes_(program.locals, nullptr) {}

  void script() {
    std::vector<NodePtr> statements;
    while (peek().kind != Kind::End) {
      statements.push_back(statement());
    }
    program_.script = std::make_unique<Block>(std::move(statements), SlotRange());
    program_.frame_size = scopes_->frame_size();
    program_.height = deepest_;
  }

 private:
  /// Only an expression that starts a statement may assign to an element.
  enum class Position : bool { Operand, Statement };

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
      const std::size_t slot = scopes_->next_slot();
      return std::make_unique<Print>(slot, arguments(";"));
    }
    if (accept("throw")) {
      return std::make_unique<Throw>(place, expression());
    }
    if (accept("return")) {
      if (!context_.in_function) {
        fail_syntax(place, "'return' outside a function");
      }
      return peek().text == ";" ? constant(nil()) : expression();
    }
    if (peek().text == "break" || peek().text == "continue") {
      if (!context_.in_loop) {
        fail_syntax(place, "'" + std::string(peek().text) + "' outside a loop");
      }
      return constant(signal(take().text == "break" ? Signal::Break : Signal::Continue));
    }
    if (peek(1).text == "=") {
      return assignment();
    }
    return std::make_unique<Discard>(expression(Lowest, Position::Statement));
  }

  NodePtr block() {
    const Scope scope(*scopes_);
    return block_in(scope);
  }

  NodePtr block_in(const Scope& scope) {
    const Level level(*this);
    expect("{");
    std::vector<NodePtr> statements;
    while (peek().text != "}" && peek().kind != Kind::End) {
      statements.push_back(statement());
    }
    expect("}");
    const SlotRange locals = scope.slots();
    if (statements.size() == 1 && locals.first == locals.end) {
      return std::move(statements.front());
    }
    return std::make_unique<Block>(std::move(statements), locals);
  }

  NodePtr let_statement() {
    const Token& name = expect_name();
    // The value comes first: in it, the name still means what it meant before.
    NodePtr value = accept("=") ? expression() : constant(nil());
    if (scopes_->at_top_level()) {
      return std::make_unique<DefineGlobal>(global(name), std::move(value));
    }
    return std::make_unique<DefineLocal>(scopes_->declare(name), std::move(value));
  }

  NodePtr assignment() {
    const Token& name = expect_name();
    expect("=");
    if (const Local* local = scopes_->find_local(name.text)) {
      return std::make_unique<SetLocal>(local, expression());
    }
    if (const auto index = scopes_->capture(name.text)) {
      return std::make_unique<SetCaptured>(*index, expression());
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
    const Scope scope(*scopes_);
    const Local* caught = scopes_->declare(expect_name());
    const SlotRange body_slots{scopes_->next_slot(), scopes_->frame_size()};
    return std::make_unique<Try>(std::move(body), body_slots, caught, block_in(scope));
  }

  NodePtr function_definition(Place place) {
    const Token& name = expect_name();
    if (scopes_->find_local(name.text) != nullptr || scopes_->capture(name.text)) {
      fail_syntax(name.place,
                  "'fun' defines a global, but '" + std::string(name.text) + "' is a local");
    }
    return std::make_unique<DefineGlobal>(global(name), function(place, name.text));
  }

  NodePtr function(Place place, std::string_view name) {
    Scopes own_scopes(program_.locals, scopes_);
    Scopes* const enclosing = std::exchange(scopes_, &own_scopes);
    const Scope scope(own_scopes);
    std::vector<const Local*> parameters;
    expect("(");
    if (peek().text != ")") {
      do {
        parameters.push_back(own_scopes.declare(expect_name()));
      } while (accept(","));
    }
    expect(")");
    const Context outer = std::exchange(context_, {.in_function = true});
    NodePtr body = block_in(scope);
    context_ = outer;
    scopes_ = enclosing;
    program_.functions.push_back({std::string(name), place, std::move(parameters),
                                  own_scopes.captures(), own_scopes.frame_size(), std::move(body)});
    return std::make_unique<MakeClosure>(&program_.functions.back());
  }

  // ---- Expressions -----------------------------------------------------------------------------

  /// Takes calls, indexing, and the operators that bind more tightly than `above`.
  NodePtr expression(Precedence above = Lowest, Position position = Position::Operand) {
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
        left = call(place, std::move(left));
      } else if (accept("[")) {
        reach(deepest_ + 1);
        left = element(place, std::move(left), position);
      } else if (infix != infixes.end() && infix->precedence > above) {
        reach(deepest_ + 1);
        take();
        const std::size_t slot = scopes_->reserve_slot();
        left = infix->make(place, slot, std::move(left), expression(infix->precedence));
        scopes_->release_slots_from(slot);
      } else {
        deepest_ = std::max(deepest_, deepest_before);
        return left;
      }
    }
  }

  NodePtr call(Place place, NodePtr callee) {
    const std::size_t slot = scopes_->reserve_slot();
    NodePtr node = std::make_unique<Call>(place, slot, std::move(callee), arguments(")"));
    scopes_->release_slots_from(slot);
    expect(")");
    return node;
  }

  /// Their values go to consecutive slots, from the next free one on.
  std::vector<NodePtr> arguments(std::string_view closer) {
    const std::size_t first_slot = scopes_->next_slot();
    std::vector<NodePtr> items;
    if (peek().text != closer) {
      do {
        if (items.size() == max_arguments) {
          fail_syntax(peek().place, "more than " + std::to_string(max_arguments) + " arguments");
        }
        items.push_back(kept_expression());
      } while (accept(","));
    }
    scopes_->release_slots_from(first_slot);
    return items;
  }

  /// An expression whose value waits in the next free slot, which the caller releases.
  NodePtr kept_expression() {
    NodePtr node = expression();
    scopes_->reserve_slot();
    return node;
  }

  NodePtr element(Place place, NodePtr array, Position position) {
    const std::size_t slot = scopes_->reserve_slot();
    NodePtr index = expression();
    expect("]");
    NodePtr node;
    if (position == Position::Statement && accept("=")) {
      scopes_->reserve_slot();
      node = std::make_unique<SetElement>(place, slot, std::move(array), std::move(index),
                                          expression());
    } else {
      node = std::make_unique<Binary<Index>>(place, slot, std::move(array), std::move(index));
    }
    scopes_->release_slots_from(slot);
    return node;
  }

  NodePtr array_literal(Place place) {
    const std::size_t slot = scopes_->next_slot();
    std::vector<NodePtr> elements;
    if (peek().text != "]") {
      do {
        elements.push_back(kept_expression());
      } while (accept(","));
    }
    NodePtr node;
    if (elements.size() == 1 && accept(";")) {
      node = std::make_unique<MakeFilledArray>(place, slot, std::move(elements[0]), expression());
    } else {
      node = std::make_unique<MakeArray>(slot, std::move(elements));
    }
    scopes_->release_slots_from(slot);
    expect("]");
    return node;
  }

  NodePtr operand() {
    const Place place = peek().place;
    switch (peek().kind) {
      case Kind::Int: return integer_literal(take());
      case Kind::Float: return float_literal(take());
      case Kind::String: return string_literal(take());
      case Kind::Name: return variable(take());
      default: break;
    }
    if (accept("nil")) {
      return constant(nil());
    }
    if (peek().text == "true" || peek().text == "false") {
      return constant(boolean(take().text == "true"));
    }
    if (accept("-")) {
      return std::make_unique<Unary<Negate>>(place, expression(Product));
    }
    if (accept("not")) {
      return std::make_unique<Unary<Not>>(place, expression(Conjunction));
    }
    if (accept("fun")) {
      return function(place, "anonymous");
    }
    if (accept("len")) {
      return std::make_unique<Unary<Length>>(place, parenthesized());
    }
    if (accept("[")) {
      return array_literal(place);
    }
    if (peek().text != "(") {
      fail_expected("an expression");
    }
    return parenthesized();
  }

  NodePtr parenthesized() {
    expect("(");
    NodePtr inner = expression();
    expect(")");
    return inner;
  }

  NodePtr variable(const Token& name) {
    if (const Local* local = scopes_->find_local(name.text)) {
      return std::make_unique<GetLocal>(local);
    }
    if (const auto index = scopes_->capture(name.text)) {
      return std::make_unique<GetCaptured>(*index);
    }
    return std::make_unique<GetGlobal>(name.place, global(name));
  }

  std::vector<Token> tokens_;
  std::size_t next_ = 0;
  Program& program_;
  Scopes script_scopes_;
  Scopes* scopes_ = &script_scopes_;  ///< Of the innermost function.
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
