#include "syntax/code_parser.hpp"

#include "syntax/literal_parser.hpp"
#include "syntax/partial_method.hpp"

namespace st {

using ast::Node;

namespace {

/// Limits the recursion of the compiler along a chain of messages.
constexpr std::size_t max_height = 10'000;

Node parent_of(Node child, Node::Kind kind, Place place, std::string name = {}) {
  Node node{kind, place, std::move(name)};
  node.adopt(std::move(child));
  return node;
}

}  // namespace

// ---- Methods -----------------------------------------------------------------------------------

ast::Method CodeParser::method(Body form) {
  const Place start = peek().place;
  ast::Method result{source(), {start}, {"", start}, false, {Node::Kind::Block, start}};
  pattern(result);
  if (form == Body::Bracketed) {
    result.excerpt.bracket = peek().place.offset;
    expect("[");
    method_body(result.body, "]");
  } else if (form == Body::Parenthesized || at("=")) {
    parenthesized_body(result);
  } else {
    method_body(result.body, "");
  }
  result.excerpt.end = form == Body::Any ? peek().place.offset : previous().end;
  return result;
}

void CodeParser::pattern(ast::Method& method) {
  if (peek().kind == Operator) {
    method.selector.text = take().text;
    method.body.parameters.push_back(name("a parameter"));
  } else if (peek().kind == Keyword) {
    while (peek().kind == Keyword) {
      method.selector.text += take().text;
      method.body.parameters.push_back(name("a parameter"));
    }
  } else {
    method.selector = name("a method or ')'");
  }
}

void CodeParser::parenthesized_body(ast::Method& method) {
  expect("=");
  refinement(method);
  method.is_primitive = method.role == ast::Role::Base && accept("primitive");
  if (!method.is_primitive || at("(")) {
    expect("(");
    method_body(method.body, ")");
  }
  if (method.role != ast::Role::Base) {
    bind_pseudo_variables(*source(), method);
  }
}

/// What makes a method a partial one, such as `around Audit if [ :layers | ... ]`.
void CodeParser::refinement(ast::Method& method) {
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
  method.guard_text = source()->text().substr(start.offset, previous().place.offset - start.offset);
  if (method.guard->parameters.size() > 1) {
    source()->fail(start, "a guard takes one argument, the layers", "LayerError");
  }
}

void CodeParser::method_body(Node& body, const std::string& closer) {
  pragmas(body);
  for (ast::Name& local : variables()) {
    body.locals.push_back(std::move(local));
  }
  pragmas(body);
  statements(body, closer);
}

/// They mean nothing here. One that names a primitive of Pharo's stands for a primitive that fails,
/// and may declare a variable for the reason.
void CodeParser::pragmas(Node& body) {
  while (source()->is_pharo() && accept("<")) {
    const bool is_primitive = peek().text == "primitive:";
    if (peek().kind == Identifier) {
      take();
    } else if (peek().kind == Operator) {
      take();
      parse_literal(*this);
    }
    while (peek().kind == Keyword) {
      if (take().text == "error:" && is_primitive) {
        body.locals.push_back(peek().kind == Symbol ? ast::Name{peek().text, take().place}
                                                    : name("a variable"));
      } else {
        parse_literal(*this);
      }
    }
    expect(">");
  }
}

// ---- Statements --------------------------------------------------------------------------------

std::vector<ast::Name> CodeParser::variables() {
  std::vector<ast::Name> names;
  if (accept_bar()) {
    while (!accept_bar()) {
      names.push_back(name("a variable or '|'"));
    }
  }
  return names;
}

/// An empty `closer` stands for the end of the text.
void CodeParser::statements(Node& owner, const std::string& closer) {
  const auto is_closed = [&] { return closer.empty() ? at_end() : at(closer); };
  while (!is_closed()) {
    if (source()->is_pharo() && accept(".")) {
      continue;
    }
    owner.adopt(statement());
    if (!accept(".") && !is_closed()) {
      fail(closer.empty() ? "'.'" : "'.' or '" + closer + "'");
    }
  }
  accept(closer);
}

Node CodeParser::statement() {
  const Place place = peek().place;
  return accept("^") ? parent_of(expression(), Node::Kind::Return, place) : expression();
}

// ---- Expressions -------------------------------------------------------------------------------

Node CodeParser::expression() {
  return nested([this] {
    if (peek().kind != Identifier || !at(":=", 1)) {
      return cascade();
    }
    const Token& target = take();
    take();
    return parent_of(expression(), Node::Kind::Assignment, target.place, target.text);
  });
}

Node CodeParser::cascade() {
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

Node CodeParser::messages(Node receiver) {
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

Node CodeParser::binary_messages(Node receiver) {
  receiver = unary_messages(std::move(receiver));
  while (peek().kind == Operator) {
    receiver = message_to(std::move(receiver));
    receiver.adopt(unary_messages(primary()));
  }
  return receiver;
}

Node CodeParser::unary_messages(Node receiver) {
  while (peek().kind == Identifier) {
    receiver = message_to(std::move(receiver));
  }
  return receiver;
}

Node CodeParser::message_to(Node receiver) {
  const Token& selector = take();
  if (receiver.height >= max_height) {
    source()->fail(selector.place, "this is a chain of more than 10000 messages");
  }
  return parent_of(std::move(receiver), Node::Kind::Send, selector.place, selector.text);
}

Node CodeParser::primary() {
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
    node.locals = variables();
    statements(node, "]");
    node.end = previous().end;
  } else if (accept("{")) {
    node.kind = Node::Kind::Braces;
    statements(node, "}");
  } else if (peek().kind == Identifier && !at("nil") && !at("true") && !at("false")) {
    node.kind = Node::Kind::Variable;
    node.name = take().text;
  } else {
    node.literal = parse_literal(*this);
  }
  return node;
}

}  // namespace st
