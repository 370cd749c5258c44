// Expressions, by precedence climbing.
#include <algorithm>
#include <cstdlib>
#include <functional>
#include <string>

#include "operators.hpp"
#include "parser.hpp"
#include "text.hpp"

namespace lox {

// ---- Nesting -----------------------------------------------------------------------------------

Parser::Level::Level(Parser& parser)
    : parser_(parser), outer_height_(std::exchange(parser.height_, parser.depth_++)) {
  sink();
}

Parser::Level::~Level() {
  --parser_.depth_;
  parser_.height_ = std::max(parser_.height_, outer_height_);
}

void Parser::Level::sink() {
  if (++parser_.height_ > max_nesting) {
    parser_.tokens_.give_up("Can't nest more than " + std::to_string(max_nesting) + " levels.");
  }
}

// ---- Operators ---------------------------------------------------------------------------------

Parser::Precedence Parser::precedence_of(const Token& token) {
  using enum Precedence;
  static constexpr std::pair<std::string_view, Precedence> table[] = {
      {"or", Or},        {"and", And},       {"==", Equality},   {"!=", Equality},
      {"<", Comparison}, {"<=", Comparison}, {">=", Comparison}, {">", Comparison},
      {"+", Sum},        {"-", Sum},         {"*", Product},     {"/", Product},
      {"(", Call},       {".", Call}};
  for (const auto& [spelling, precedence] : table) {
    if (token.is(spelling)) {
      return precedence;
    }
  }
  return None;
}

ExpressionPtr Parser::expression(Precedence loosest) {
  Level level(*this);
  const bool may_assign = loosest == Precedence::Assignment;
  ExpressionPtr left = prefix(may_assign);
  while (left != nullptr && precedence_of(tokens_.peek()) >= loosest) {
    level.sink();
    left = infix(std::move(left), may_assign);
  }
  if (left != nullptr && may_assign && tokens_.accept("=")) {
    tokens_.report(tokens_.last(), "Invalid assignment target.");
  }
  return left;
}

/// Null if no expression starts here.
ExpressionPtr Parser::prefix(bool may_assign) {
  const Token token = tokens_.advance();
  switch (token.type) {
    case Token::Type::Identifier: return variable(token, may_assign);
    case Token::Type::String: return string_literal(token.text);
    case Token::Type::Number:
      return std::make_unique<Literal>(
          weft::box_float(std::strtod(std::string(token.text).c_str(), nullptr)));
    default: break;
  }
  if (token.is("nil") || token.is("true") || token.is("false")) {
    return std::make_unique<Literal>(token.is("nil") ? nil() : weft::box_boolean(token.is("true")));
  }
  if (token.is("(")) {
    ExpressionPtr inner = expression();
    tokens_.expect(")", "after expression");
    return inner;
  }
  if (token.is("-")) {
    return std::make_unique<Unary<Negate>>(token.place, expression(Precedence::Unary));
  }
  if (token.is("!")) {
    return std::make_unique<Unary<Not>>(token.place, expression(Precedence::Unary));
  }
  if (token.is("this")) {
    if (classes_.empty()) {
      tokens_.report(token, "Can't use 'this' outside of a class.");
    }
    return read("this");
  }
  if (token.is("super")) {
    return super_access();
  }
  tokens_.report(token, "Expect expression.");
  return nullptr;
}

ExpressionPtr Parser::infix(ExpressionPtr left, bool may_assign) {
  const bool is_this = tokens_.last().is("this");
  const Token symbol = tokens_.advance();
  if (symbol.is("(")) {
    return std::make_unique<Call>(std::move(left), arguments());
  }
  if (symbol.is(".")) {
    return property(std::move(left), may_assign, is_this);
  }
  const auto tighter = static_cast<Precedence>(static_cast<int>(precedence_of(symbol)) + 1);
  if (symbol.is("and")) {
    return std::make_unique<ShortCircuit<false>>(std::move(left), expression(tighter));
  }
  if (symbol.is("or")) {
    return std::make_unique<ShortCircuit<true>>(std::move(left), expression(tighter));
  }
  return binary(symbol, std::move(left), tighter);
}

namespace {

template <class Operator>
ExpressionPtr make_binary(Place place, std::size_t slot, ExpressionPtr left, ExpressionPtr right) {
  return std::make_unique<Binary<Operator>>(place, slot, std::move(left), std::move(right));
}

}  // namespace

ExpressionPtr Parser::binary(const Token& symbol, ExpressionPtr left, Precedence tighter) {
  using Entry = std::pair<std::string_view, decltype(&make_binary<Add>)>;
  static constexpr Entry table[] = {{"+", make_binary<Add>},
                                    {"-", make_binary<Numeric<std::minus<>>>},
                                    {"*", make_binary<Numeric<std::multiplies<>>>},
                                    {"/", make_binary<Numeric<std::divides<>>>},
                                    {"<", make_binary<Numeric<std::less<>>>},
                                    {"<=", make_binary<Numeric<std::less_equal<>>>},
                                    {">", make_binary<Numeric<std::greater<>>>},
                                    {">=", make_binary<Numeric<std::greater_equal<>>>},
                                    {"==", make_binary<Equality<true>>},
                                    {"!=", make_binary<Equality<false>>}};
  const std::size_t slot = scopes_.reserve_slot();
  ExpressionPtr right = expression(tighter);
  scopes_.release_slots_from(slot);
  const auto make = std::ranges::find(table, symbol.text, &Entry::first)->second;
  return make(symbol.place, slot, std::move(left), std::move(right));
}

// ---- Calls and properties ----------------------------------------------------------------------

Arguments Parser::arguments() {
  const Place place = tokens_.last().place;
  const std::size_t slot = scopes_.reserve_slot();
  std::vector<ExpressionPtr> values;
  if (!tokens_.peek().is(")")) {
    do {
      values.push_back(expression());
      scopes_.reserve_slot();
      if (values.size() > max_arguments) {
        tokens_.report(tokens_.last(), "Can't have more than 255 arguments.");
      }
    } while (tokens_.accept(","));
  }
  tokens_.expect(")", "after arguments");
  scopes_.release_slots_from(slot);
  return {place, slot, std::move(values)};
}

ExpressionPtr Parser::property(ExpressionPtr object, bool may_assign, bool is_this) {
  const Token token = tokens_.expect_identifier("property name after '.'");
  const Name name = program_.intern(token.text);
  if (tokens_.accept("(")) {
    return std::make_unique<Invoke>(token.place, std::move(object), name, arguments());
  }
  if (!may_assign || !tokens_.accept("=")) {
    return std::make_unique<GetProperty>(token.place, std::move(object), name);
  }
  if (is_this && !classes_.empty()) {
    classes_.back().members.fields.insert(name);
  }
  const std::size_t slot = scopes_.reserve_slot();
  ExpressionPtr value = expression();
  scopes_.release_slots_from(slot);
  return std::make_unique<SetProperty>(token.place, slot, std::move(object), name,
                                       std::move(value));
}

ExpressionPtr Parser::super_access() {
  if (classes_.empty()) {
    tokens_.report(tokens_.last(), "Can't use 'super' outside of a class.");
  } else if (!classes_.back().has_superclass) {
    tokens_.report(tokens_.last(), "Can't use 'super' in a class with no superclass.");
  }
  tokens_.expect(".", "after 'super'");
  const Token name = tokens_.expect_identifier("superclass method name");
  const std::size_t slot = scopes_.reserve_slot();
  scopes_.release_slots_from(slot);
  return std::make_unique<GetSuper>(name.place, slot, read("this"), read("super"),
                                    program_.intern(name.text));
}

// ---- Variables and literals --------------------------------------------------------------------

ExpressionPtr Parser::variable(const Token& name, bool may_assign) {
  const Name interned = program_.intern(name.text);
  if (const auto* binding = scopes_.find(interned); binding != nullptr && !binding->is_ready) {
    tokens_.report(name, "Can't read local variable in its own initializer.");
  }
  if (!may_assign || !tokens_.accept("=")) {
    return read(name.text);
  }
  scopes_.note_assignment(interned);
  return std::visit(
      [&]<class Way>(Way access) -> ExpressionPtr {
        return std::make_unique<SetVariable<Way>>(access, expression());
      },
      scopes_.resolve(interned, name.place));
}

ExpressionPtr Parser::read(std::string_view name) {
  return std::visit(
      []<class Way>(Way access) -> ExpressionPtr {
        return std::make_unique<GetVariable<Way>>(access);
      },
      scopes_.resolve(program_.intern(name), tokens_.last().place));
}

/// Equal literals are one object, which makes them quick to compare.
ExpressionPtr Parser::string_literal(std::string_view quoted) {
  Ref& string = strings_[quoted];
  if (string == nil()) {
    std::string text;
    for (std::size_t index = 1; index + 1 < quoted.size(); ++index) {
      if (!quoted.substr(index).starts_with("\r\n")) {  // A file's line endings do not matter.
        text += quoted[index];
      }
    }
    string = weft::make_string(text);
  }
  return std::make_unique<Literal>(string);
}

}  // namespace lox
