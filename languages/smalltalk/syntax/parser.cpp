// Recursive descent, with one function for each rule of the grammar.
#include "syntax/parser.hpp"

#include <algorithm>

#include "syntax/lexer.hpp"
#include "syntax/partial_method.hpp"
#include "syntax/unicode.hpp"

namespace st {
namespace {

using ast::Literal;
using ast::Node;

/// These limit recursion here and in the compiler, so that no text can overflow the native stack.
constexpr int max_nesting = 1000;
constexpr std::size_t max_height = 10'000;

Node parent_of(Node child, Node::Kind kind, Place place, std::string name = {}) {
  Node node{kind, place, std::move(name)};
  node.adopt(std::move(child));
  return node;
}

class Parser {
  using enum Token::Kind;

 public:
  explicit Parser(const SourcePointer& source) : source_(source), tokens_(tokenize(*source)) {}

  ast::Class class_file() {
    ast::Class result = class_definition();
    if (peek().kind != End) {
      fail("the end of the file");
    }
    return result;
  }

  Node script() {
    Node block{Node::Kind::Block};
    while (peek().kind != End) {
      Node next{Node::Kind::Declaration, peek().place};
      if (at("|") || at("||")) {
        next.locals = variables();
      } else if (at_definition()) {
        next.kind = Node::Kind::Definition;
        next.definition = std::make_shared<const ast::Class>(class_definition());
      } else {
        next = statement();
        if (peek().kind != End) {
          expect(".");
        }
      }
      block.adopt(std::move(next));
      while (accept(".")) {
      }
    }
    return block;
  }

 private:
  // ---- Tokens ----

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
    const bool is_end = peek().kind == End;
    source_->fail(peek().place, "expected " + expected + (is_end ? " before the end" : ""));
  }

  ast::Name name(const std::string& purpose) {
    if (peek().kind != Identifier) {
      fail(purpose);
    }
    const Token& token = take();
    return {token.text, token.place};
  }

  template <class Result>
  Result nested(Result (Parser::*rule)()) {
    if (++nesting_ > max_nesting) {
      source_->fail(peek().place, "this is nested more than 1000 levels deep");
    }
    Result result = (this->*rule)();
    --nesting_;
    return result;
  }

  // ---- Classes ----

  [[nodiscard]] bool at_definition() const {
    const char32_t initial = unicode::decode_first(peek().text).code;
    if (peek().kind != Identifier || unicode::to_lower(initial) == initial) {
      return false;
    }
    return ((at("=", 1) || at("extend", 1)) && at("(", 2)) ||
           (at("=", 1) && peek(2).kind == Identifier && at("(", 3));
  }

  ast::Class class_definition() {
    ast::Class result;
    result.source = source_;
    result.name = name("the name of a class");
    result.is_extension = accept("extend");
    if (!result.is_extension) {
      expect("=");
      result.superclass =
          at("(") ? ast::Name{"Object", result.name.place} : name("a superclass or '('");
    }
    expect("(");
    result.instance_side = side();
    if (accept("----")) {
      result.class_side = side();
    }
    expect(")");
    return result;
  }

  ast::Side side() {
    ast::Side result;
    if (peek(1).kind != Identifier || !at("=", 2)) {  // Else a bar starts a binary method.
      result.fields = variables();
    }
    while (!at(")") && !at("----")) {
      result.methods.push_back(method());
    }
    return result;
  }

  ast::Method method() {
    ast::Method result{{"", peek().place}, false, {Node::Kind::Block, peek().place}};
    if (peek().kind == Operator) {
      result.selector.text = take().text;
      result.body.parameters.push_back(name("a parameter"));
    } else if (peek().kind == Keyword) {
      while (peek().kind == Keyword) {
        result.selector.text += take().text;
        result.body.parameters.push_back(name("a parameter"));
      }
    } else {
      result.selector = name("a method or ')'");
    }
    expect("=");
    refinement(result);
    result.is_primitive = result.role == ast::Role::Base && accept("primitive");
    if (!result.is_primitive || at("(")) {
      expect("(");
      body(result.body, ")");
    }
    if (result.role != ast::Role::Base) {
      bind_pseudo_variables(*source_, result);
    }
    return result;
  }

  /// What makes a method a partial one, such as `around Audit if [ :layers | ... ]`.
  void refinement(ast::Method& method) {
    for (const ast::Role role : {ast::Role::Before, ast::Role::Around, ast::Role::After}) {
      if (method.role == ast::Role::Base && accept(word_for(role))) {
        method.role = role;
        method.layer = name("the name of a layer");
      }
    }
    if (method.role == ast::Role::Base || !accept("if")) {
      return;
    }
    const Place start = peek().place;
    if (!at("[")) {
      fail("a block");
    }
    method.guard = std::make_shared<const Node>(primary());
    method.guard_text =
        source_->text().substr(start.offset, tokens_[next_ - 1].place.offset - start.offset);
    if (method.guard->parameters.size() > 1) {
      source_->fail(start, "a guard takes one argument, the layers", "LayerError");
    }
  }

  // ---- Statements ----

  std::vector<ast::Name> variables() {
    std::vector<ast::Name> names;
    if (accept_bar()) {
      while (!accept_bar()) {
        names.push_back(name("a variable or '|'"));
      }
    }
    return names;
  }

  void body(Node& owner, const std::string& closer) {
    owner.locals = variables();
    statements(owner, closer);
  }

  void statements(Node& owner, const std::string& closer) {
    while (!accept(closer)) {
      owner.adopt(statement());
      if (!accept(".") && !at(closer)) {
        fail("'.' or '" + closer + "'");
      }
    }
  }

  Node statement() {
    const Place place = peek().place;
    return accept("^") ? parent_of(expression(), Node::Kind::Return, place) : expression();
  }

  // ---- Expressions ----

  Node expression() { return nested(&Parser::assignment); }

  Node assignment() {
    if (peek().kind != Identifier || !at(":=", 1)) {
      return cascade();
    }
    const Token& target = take();
    take();
    return parent_of(expression(), Node::Kind::Assignment, target.place, target.text);
  }

  Node cascade() {
    Node first = messages(primary());
    if (!at(";") || first.kind != Node::Kind::Send) {
      return first;
    }
    const Node stand_in{Node::Kind::Cascaded, first.place};
    Node result = parent_of(std::move(first.children[0]), Node::Kind::Cascade, first.place);
    first.children[0] = stand_in;
    result.adopt(std::move(first));
    while (accept(";")) {
      result.adopt(messages(stand_in));
      if (result.children.back().kind != Node::Kind::Send) {
        fail("a message");
      }
    }
    return result;
  }

  Node messages(Node receiver) {
    receiver = binary_messages(std::move(receiver));
    if (peek().kind != Keyword) {
      return receiver;
    }
    Node send = parent_of(std::move(receiver), Node::Kind::Send, peek().place);
    while (peek().kind == Keyword) {
      send.name += take().text;
      send.adopt(binary_messages(primary()));
    }
    return send;
  }

  Node binary_messages(Node receiver) {
    receiver = unary_messages(std::move(receiver));
    while (peek().kind == Operator) {
      receiver = message_to(std::move(receiver));
      receiver.adopt(unary_messages(primary()));
    }
    return receiver;
  }

  Node unary_messages(Node receiver) {
    while (peek().kind == Identifier) {
      receiver = message_to(std::move(receiver));
    }
    return receiver;
  }

  Node message_to(Node receiver) {
    const Token& selector = take();
    if (receiver.height >= max_height) {
      source_->fail(selector.place, "this is a chain of more than 10000 messages");
    }
    return parent_of(std::move(receiver), Node::Kind::Send, selector.place, selector.text);
  }

  Node primary() {
    Node node{Node::Kind::Literal, peek().place};
    if (accept("(")) {
      node = expression();
      expect(")");
    } else if (accept("[")) {
      node.kind = Node::Kind::Block;
      while (accept(":")) {
        node.parameters.push_back(name("a parameter"));
      }
      if (!node.parameters.empty() && !at("]")) {
        expect("|");
      }
      body(node, "]");
    } else if (accept("{")) {
      node.kind = Node::Kind::Braces;
      statements(node, "}");
    } else if (peek().kind == Identifier && !at("nil") && !at("true") && !at("false")) {
      node.kind = Node::Kind::Variable;
      node.name = take().text;
    } else {
      node.literal = literal();
    }
    return node;
  }

  // ---- Literals ----

  [[nodiscard]] bool at_negative_number() const {
    return at("-") && (peek(1).kind == Integer || peek(1).kind == Double);
  }

  Literal literal() {
    if (at_negative_number()) {
      take();
      Literal number = literal();
      number.text = number.text.starts_with('-') ? number.text.substr(1) : '-' + number.text;
      return number;
    }
    if (accept("#(")) {
      return nested(&Parser::array);
    }
    if (accept("nil")) {
      return {Literal::Kind::Nil};
    }
    if (at("true") || at("false")) {
      return {take().text == "true" ? Literal::Kind::True : Literal::Kind::False};
    }
    switch (peek().kind) {
      case Integer: return {Literal::Kind::Integer, take().text};
      case Double: return {Literal::Kind::Double, take().text};
      case Character: return {Literal::Kind::Character, take().text};
      case String: return {Literal::Kind::String, take().text};
      case Identifier:  // Only inside an array.
      case Symbol: return {Literal::Kind::Symbol, take().text};
      default: fail("an expression");
    }
  }

  Literal array() {
    Literal result{Literal::Kind::Array};
    while (!accept(")")) {
      result.elements.push_back(element());
    }
    return result;
  }

  /// Inside an array, selectors and arrays need no '#'.
  Literal element() {
    if (accept("(")) {
      return nested(&Parser::array);
    }
    if (peek().kind == Keyword) {
      const std::size_t start = peek().place.offset;
      std::string selector;
      while (peek().kind == Keyword && peek().place.offset == start + selector.size()) {
        selector += take().text;
      }
      return {Literal::Kind::Symbol, selector};
    }
    if (peek().kind == Operator && !at_negative_number()) {
      return {Literal::Kind::Symbol, take().text};
    }
    return literal();
  }

  SourcePointer source_;
  std::vector<Token> tokens_;
  std::size_t next_ = 0;
  int nesting_ = 0;
};

}  // namespace

ast::Class parse_class(const SourcePointer& source) { return Parser(source).class_file(); }
ast::Node parse_script(const SourcePointer& source) { return Parser(source).script(); }

}  // namespace st
