#include "browsing/file_out_method.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

#include "loading/methods.hpp"
#include "syntax/lexer.hpp"
#include "syntax/parser.hpp"

namespace st {
namespace {

/// It may assign to a field that its class has lost since.
bool still_compiles(const Code& method) {
  try {
    compile_method(parse_method(method.source, method.excerpt), method.holder->fields,
                   visible_variables(method.holder->instance_side()).variables);
    return true;
  } catch (const ProgramError&) {
    return false;
  }
}

/// The two parts of a method's text, as a plain script must have them.
struct MethodText {
  explicit MethodText(const Code& method) {
    const Source alone("", method.source->text_of(method.excerpt), method.source->form());
    const std::vector<Token> tokens = tokenize(alone, alone.whole());
    std::string text(alone.text());
    for (const Token& token : tokens) {
      if (alone.form().is_saved_by_pharo &&
          (token.kind == Token::Kind::String || token.kind == Token::Kind::Symbol)) {
        std::replace(text.begin() + token.place.offset, text.begin() + token.end, '\n', '\r');
      }
    }
    const std::size_t pattern_tokens = std::max<std::size_t>(1, 2 * method.selector->arity);
    const Token& next = tokens[pattern_tokens];
    is_parenthesized = next.kind == Token::Kind::Operator && next.text == "=";
    body = text.substr(tokens[pattern_tokens - 1].end);

    // The selector is not that of the text if the method is an alias from a trait.
    std::string_view selector = method.selector->name;
    for (std::size_t i = 0; i < pattern_tokens; i += 2) {
      const std::size_t length = std::min(selector.find(':'), selector.size() - 1) + 1;
      pattern += (i > 0 ? " " : "") + std::string(selector.substr(0, length));
      pattern += pattern_tokens > 1 ? ' ' + tokens[i + 1].text : "";
      selector.remove_prefix(length);
    }
  }

  std::string pattern;
  std::string body;
  bool is_parenthesized;
};

std::string compile_statement(const Code& method, std::string text) {
  boost::replace_all(text, "'", "''");
  boost::replace_all(text, "\r", "', String cr, '");
  return fmt::format("{} compile: '{}'.", method.holder->name, text) +
         (is_class_initializer(method)
              ? fmt::format("\n{} initialize.", method.holder->instance_side().name)
              : "");
}

}  // namespace

bool is_class_initializer(const Code& method) {
  return method.holder->metaclass == nullptr && method.selector->name == "initialize" &&
         method.layer == nullptr && method.source->is_pharo();
}

WrittenMethod write_method(const Code& method) {
  using enum WrittenMethod::Form;
  const bool is_class_side = method.holder->metaclass == nullptr;
  const MethodText parts(method);
  const std::string text = parts.pattern + parts.body;
  if (!still_compiles(method)) {
    return {Comment, is_class_side,
            fmt::format("\"{} no longer compiles:\n{}\"", method.name(),
                        boost::replace_all_copy(text, "\"", "\"\""))};
  }
  if (!method.source->is_pharo()) {
    return {Som, is_class_side, text};
  }
  // Reading a file turns each CR into an LF, and only a capital starts an extension.
  if (text.find('\r') != std::string::npos ||
      (parts.is_parenthesized && !is_capitalized(method.holder->name))) {
    return {Statement, is_class_side, compile_statement(method, text)};
  }
  if (parts.is_parenthesized) {
    return {Body, is_class_side, text};
  }
  return {Statement, is_class_side,
          fmt::format("{} >> {} [{}{}]", method.holder->name, parts.pattern, parts.body,
                      parts.body.find('\n') != std::string::npos ? '\n' : ' ')};
}

}  // namespace st
