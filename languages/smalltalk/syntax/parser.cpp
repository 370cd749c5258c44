#include "syntax/parser.hpp"

#include <algorithm>

#include "syntax/code_parser.hpp"
#include "syntax/tonel.hpp"

namespace st {
namespace {

bool at_definition(const TokenCursor& tokens) {
  const auto is_name = [&](std::size_t ahead) {
    return tokens.peek(ahead).kind == Token::Kind::Identifier;
  };
  if (!is_name(0) || !is_capitalized(tokens.peek().text)) {
    return false;
  }
  return ((tokens.at("=", 1) || tokens.at("extend", 1)) && tokens.at("(", 2)) ||
         (tokens.at("=", 1) && is_name(2) && tokens.at("(", 3));
}

ast::Side class_body_side(CodeParser& parser) {
  ast::Side result;
  // Else a bar starts a binary method.
  if (parser.peek(1).kind != Token::Kind::Identifier || !parser.at("=", 2)) {
    result.fields = parser.variables();
  }
  while (!parser.at(")") && !parser.at("----")) {
    result.methods.push_back(parser.method(CodeParser::Body::Parenthesized));
  }
  return result;
}

ast::Class class_definition(CodeParser& parser) {
  ast::Class result;
  result.source = parser.source();
  result.name = parser.name("the name of a class");
  if (parser.accept("extend")) {
    result.kind = ast::Class::Kind::Extension;
  } else {
    parser.expect("=");
    result.superclass = parser.at("(") ? ast::Name{"Object", result.name.place}
                                       : parser.name("a superclass or '('");
  }
  parser.expect("(");
  result.instance_side = class_body_side(parser);
  if (parser.accept("----")) {
    result.class_side = class_body_side(parser);
  }
  parser.expect(")");
  if (parser.source()->is_pharo()) {
    result.initializes = true;
    const auto is_variable = [](const ast::Name& name) { return is_capitalized(name.text); };
    std::ranges::copy_if(result.class_side.fields, std::back_inserter(result.variables),
                         is_variable);
    std::erase_if(result.class_side.fields, is_variable);
  }
  return result;
}

void expect_end(const TokenCursor& tokens, const char* what) {
  if (!tokens.at_end()) {
    tokens.fail(std::string("the end of the ") + what);
  }
}

}  // namespace

ast::Class parse_class(const SourcePointer& source) {
  CodeParser parser(source);
  ast::Class result = at_tonel(parser) ? parse_tonel(parser) : class_definition(parser);
  expect_end(parser, "file");
  return result;
}

ast::Node parse_script(const SourcePointer& source) {
  using Kind = ast::Node::Kind;
  CodeParser parser(source);
  ast::Node block{Kind::Block, source->whole().start};
  while (!parser.at_end()) {
    ast::Node next{Kind::Declaration, parser.peek().place};
    if (parser.accept(".") || skip_tonel_package(parser)) {
      continue;
    }
    if (parser.at("|") || parser.at("||")) {
      next.locals = parser.variables();
    } else if (at_definition(parser) || at_tonel(parser)) {
      next.kind = Kind::Definition;
      next.definition = std::make_shared<const ast::Class>(
          at_tonel(parser) ? parse_tonel(parser) : class_definition(parser));
    } else {
      next = parser.statement();
      if (!parser.at_end()) {
        parser.expect(".");
      }
    }
    block.adopt(std::move(next));
  }
  return block;
}

ast::Method parse_method(const SourcePointer& source, Excerpt excerpt) {
  CodeParser parser(source, excerpt);
  ast::Method result =
      parser.method(excerpt.bracket != 0 ? CodeParser::Body::Bracketed : CodeParser::Body::Any);
  expect_end(parser, "method");
  return result;
}

}  // namespace st
