#include "syntax/literal_parser.hpp"

namespace st {
namespace {

using ast::Literal;

/// SOM allows blanks after the sign. In Pharo `#(1 - 2)` has three elements.
bool at_negative_number(const TokenCursor& tokens) {
  using enum Token::Kind;
  const Token& number = tokens.peek(1);
  return tokens.at("-") &&
         (number.kind == Integer || number.kind == Double || number.kind == Scaled) &&
         (!tokens.source()->is_pharo() || number.place.offset == tokens.peek().end);
}

Literal byte_array(TokenCursor& tokens) {
  Literal result{Literal::Kind::Bytes};
  while (!tokens.accept("]")) {
    const Token& byte = tokens.peek();
    const bool is_short_number = byte.kind == Token::Kind::Integer && byte.text.size() <= 9;
    const int value = is_short_number ? std::stoi(byte.text) : -1;
    if (value < 0 || value > 255) {
      tokens.fail("an integer from 0 to 255, or ']'");
    }
    result.text += static_cast<char>(value);
    tokens.take();
  }
  return result;
}

Literal literal_array(TokenCursor& tokens);

/// Inside an array, selectors and arrays need no '#'. In Pharo, nor does punctuation.
Literal array_element(TokenCursor& tokens) {
  using enum Token::Kind;
  if (tokens.accept("(")) {
    return literal_array(tokens);
  }
  const bool is_pharo = tokens.source()->is_pharo();
  if (tokens.peek().kind == Keyword) {
    std::string selector = tokens.take().text;
    while ((tokens.peek().kind == Keyword || (is_pharo && tokens.peek().kind == Identifier)) &&
           tokens.peek().place.offset == tokens.previous().end) {
      selector += tokens.take().text;
    }
    return {Literal::Kind::Symbol, selector};
  }
  const bool is_bare_punctuation =
      is_pharo && tokens.peek().kind == Punctuation && !tokens.peek().text.starts_with('#');
  if (is_bare_punctuation || (tokens.peek().kind == Operator && !at_negative_number(tokens))) {
    return {Literal::Kind::Symbol, tokens.take().text};
  }
  return parse_literal(tokens);
}

Literal literal_array(TokenCursor& tokens) {
  return tokens.nested([&tokens] {
    Literal result{Literal::Kind::Array};
    while (!tokens.accept(")")) {
      result.elements.push_back(array_element(tokens));
    }
    return result;
  });
}

}  // namespace

Literal parse_literal(TokenCursor& tokens) {
  using enum Token::Kind;
  if (at_negative_number(tokens)) {
    tokens.take();
    Literal number = parse_literal(tokens);
    number.text = number.text.starts_with('-') ? number.text.substr(1) : '-' + number.text;
    return number;
  }
  if (tokens.accept("#(")) {
    return literal_array(tokens);
  }
  if (tokens.accept("#[")) {
    return byte_array(tokens);
  }
  if (tokens.accept("nil")) {
    return {Literal::Kind::Nil};
  }
  if (tokens.at("true") || tokens.at("false")) {
    return {tokens.take().text == "true" ? Literal::Kind::True : Literal::Kind::False};
  }
  switch (tokens.peek().kind) {
    case Integer: return {Literal::Kind::Integer, tokens.take().text};
    case Double: return {Literal::Kind::Double, tokens.take().text};
    case Scaled: return {Literal::Kind::Scaled, tokens.take().text};
    case Character: return {Literal::Kind::Character, tokens.take().text};
    case String: return {Literal::Kind::String, tokens.take().text};
    case Identifier:  // Only inside an array.
    case Symbol: return {Literal::Kind::Symbol, tokens.take().text};
    default: tokens.fail("an expression");
  }
}

}  // namespace st
