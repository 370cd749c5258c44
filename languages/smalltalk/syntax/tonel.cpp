#include "syntax/tonel.hpp"

#include <map>

namespace st {
namespace {

/// The value of each key is a name, or a list of names.
using Attributes = std::map<std::string, std::vector<ast::Name>>;

bool is_text(const Token& token) {
  return token.kind == Token::Kind::String || token.kind == Token::Kind::Symbol;
}

bool at_heading(const TokenCursor& tokens) {
  return (tokens.at("Class") || tokens.at("Extension") || tokens.at("Trait")) && tokens.at("{", 1);
}

/// The lexer takes the colon of `#category: 'x'` for a part of the symbol.
bool at_attributes(const TokenCursor& tokens) {
  return tokens.at("{") && tokens.peek(1).kind == Token::Kind::Symbol &&
         (tokens.at(":", 2) || (tokens.peek(1).text.ends_with(':') && is_text(tokens.peek(2))));
}

bool at_class_side(const TokenCursor& tokens) {
  return tokens.at("class", 1) || tokens.at("classSide", 1);
}

/// Only the bracket tells `Point >> x [` from an expression.
bool at_method(const TokenCursor& tokens) {
  using enum Token::Kind;
  std::size_t ahead = at_class_side(tokens) ? 2 : 1;
  if (tokens.peek().kind != Identifier || !tokens.at(">>", ahead++)) {
    return false;
  }
  if (tokens.peek(ahead).kind == Keyword) {
    return true;
  }
  ahead += tokens.peek(ahead).kind == Operator ? 1 : 0;
  return tokens.peek(ahead).kind == Identifier && tokens.at("[", ahead + 1);
}

ast::Name attribute_text(TokenCursor& tokens) {
  if (!is_text(tokens.peek()) && !tokens.at("nil")) {
    tokens.fail("a string or a symbol");
  }
  const Token& token = tokens.take();
  return {token.text, token.place};
}

Attributes parse_attributes(TokenCursor& tokens) {
  Attributes attributes;
  tokens.expect("{");
  while (!tokens.accept("}")) {
    std::string key = attribute_text(tokens).text;
    if (key.ends_with(':')) {
      key.pop_back();
    } else {
      tokens.expect(":");
    }
    std::vector<ast::Name>& values = attributes[key];
    if (tokens.accept("[")) {
      while (!tokens.accept("]")) {
        values.push_back(attribute_text(tokens));
        tokens.accept(",");
      }
    } else {
      values.push_back(attribute_text(tokens));
    }
    tokens.accept(",");
  }
  return attributes;
}

std::vector<ast::Name> variable_names(const Source& source, std::vector<ast::Name> names) {
  for (const ast::Name& name : names) {
    if (!is_identifier(name.text)) {
      source.fail(name.place, "expected a plain name; there are no special slots", absent_feature);
    }
  }
  return names;
}

/// Such as `TSized + (TSorting - {#sort} @ {#order->#sort})`. An exclusion or an alias belongs to
/// the trait before it, so the parentheses and the pluses say nothing.
std::vector<ast::TraitUse> trait_composition(const Source& source,
                                             const std::vector<ast::Name>& value) {
  std::vector<ast::TraitUse> uses;
  for (const ast::Name& composition : value) {
    const SourceForm form{.first_line = composition.place.line};
    TokenCursor tokens(std::make_shared<const Source>(source.name(), composition.text, form));
    while (!tokens.at_end()) {
      const Token& token = tokens.take();
      if (token.kind == Token::Kind::Identifier && token.text != "classTrait") {
        uses.push_back({{token.text, composition.place}});
      } else if (token.kind == Token::Kind::Symbol && !uses.empty()) {
        if (tokens.accept("->")) {
          uses.back().aliases.emplace_back(token.text, attribute_text(tokens).text);
        } else {
          uses.back().excluded.push_back(token.text);
        }
      }
    }
  }
  return uses;
}

ast::Class::Elements elements_of_type(const Source& source, const ast::Name& type) {
  using enum ast::Class::Elements;
  static const std::map<std::string, ast::Class::Elements> types = {
      {"normal", Inherited}, {"variable", Objects}, {"weak", WeakObjects}, {"bytes", Bytes}};
  const auto found = types.find(type.text);
  if (found == types.end()) {
    source.fail(type.place, "the type of a class must be normal, variable, weak or bytes",
                absent_feature);
  }
  return found->second;
}

void parse_heading(TokenCursor& tokens, ast::Class& result) {
  using Kind = ast::Class::Kind;
  const Source& source = *tokens.source();
  const ast::Name word = tokens.name("a heading");
  result.kind = word.text == "Class"   ? Kind::Class
                : word.text == "Trait" ? Kind::Trait
                                       : Kind::Extension;
  Attributes attributes = parse_attributes(tokens);
  const auto required = [&](const std::string& key) {
    if (attributes[key].size() != 1) {
      source.fail(word.place, "this heading needs one #" + key);
    }
    return variable_names(source, attributes[key]).front();
  };
  result.name = required("name");
  if (result.kind == Kind::Class) {
    result.superclass = required("superclass");
  }
  for (const ast::Name& type : attributes["type"]) {
    result.elements = elements_of_type(source, type);
  }
  result.instance_side.fields = variable_names(source, attributes["instVars"]);
  result.class_side.fields = variable_names(source, attributes["classInstVars"]);
  result.variables = variable_names(source, attributes["classVars"]);
  result.pools = variable_names(source, attributes["pools"]);
  result.instance_side.traits = trait_composition(source, attributes["traits"]);
  result.class_side.traits = trait_composition(
      source, attributes[attributes.contains("classTraits") ? "classTraits" : "traits"]);
}

/// Skips the attributes of a method, which only say where a browser lists it.
bool at_next_method(TokenCursor& tokens) {
  if (at_attributes(tokens)) {
    parse_attributes(tokens);
    if (!at_method(tokens)) {
      tokens.fail("a method, such as 'Point >> x [ ^ x ]',");
    }
  }
  return at_method(tokens);
}

}  // namespace

bool at_tonel(const TokenCursor& tokens) {
  return tokens.source()->is_pharo() &&
         (at_heading(tokens) || at_attributes(tokens) || at_method(tokens));
}

ast::Class parse_tonel(CodeParser& parser) {
  ast::Class result;
  result.source = parser.source();
  result.initializes = true;
  if (at_heading(parser)) {
    parse_heading(parser, result);
  } else {
    at_next_method(parser);
    result.kind = ast::Class::Kind::Extension;
    result.name = {parser.peek().text, parser.peek().place};
  }
  while (at_next_method(parser) && parser.at(result.name.text)) {
    const bool is_class_side = at_class_side(parser);
    while (parser.take().text != ">>") {
    }
    (is_class_side ? result.class_side : result.instance_side)
        .methods.push_back(parser.method(CodeParser::Body::Bracketed));
  }
  return result;
}

bool skip_tonel_package(TokenCursor& tokens) {
  if (!tokens.at("Package") || !tokens.at("{", 1)) {
    return false;
  }
  tokens.take();
  parse_attributes(tokens);
  return true;
}

}  // namespace st
