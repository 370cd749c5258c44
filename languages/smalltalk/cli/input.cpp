#include "cli/input.hpp"

#include <algorithm>
#include <array>

#include "cli/commands.hpp"
#include "syntax/chunks.hpp"

namespace st {
namespace {

bool wants_operand(const Token& last) {
  return last.kind == Token::Kind::Keyword || last.kind == Token::Kind::Operator ||
         (last.kind == Token::Kind::Punctuation &&
          (last.text == ":=" || last.text == ";" || last.text == "^"));
}

/// The last token alone does not tell, since `| a b |` and a file-out end in an operator too.
bool stops_midway(const std::string& text) {
  bool may_go_on = false;
  try {
    const SourcePointer source = typed_source(text);
    const std::vector<Token> tokens = tokenize(*source, source->whole());
    may_go_on = tokens.size() > 1 && wants_operand(tokens[tokens.size() - 2]);
    if (may_go_on) {
      parse_program(source);
    }
    return false;
  } catch (const ProgramError&) {
    return may_go_on;
  }
}

bool is_message(const ast::Node& node) {
  return node.kind == ast::Node::Kind::Send || node.kind == ast::Node::Kind::Cascade;
}

/// `source` has run, so it parses.
bool repeats_output(const SourcePointer& source, const std::string& printed_value) {
  const std::vector<Script> scripts = parse_program(source);
  if (scripts.empty() || scripts.back().block.children.empty()) {
    return false;
  }
  const ast::Node& last = scripts.back().block.children.back();
  if (!is_message(last)) {
    return false;
  }
  constexpr auto printers =
      std::to_array<std::string_view>({"printNl", "displayNl", "print", "println", "inspect"});
  const ast::Node& send = last.kind == ast::Node::Kind::Cascade ? last.children.back() : last;
  return printed_value == "Transcript" || std::ranges::count(printers, send.name) != 0;
}

}  // namespace

SourcePointer typed_source(const std::string& text) {
  return std::make_shared<Source>("input", text, SourceForm{.lifetime = Lifetime::Transient});
}

bool PendingInput::add_line(const std::string& line) {
  const bool is_blank = line.find_first_not_of(blank_characters) == std::string::npos;
  if (is_blank && !open_.any()) {
    return !text_.empty();
  }
  text_ += (text_.empty() ? "" : "\n") + line;
  const std::optional<CommandCall> call = parse_command(text_);
  if (call && call->operand() != Operand::Code) {
    return true;  // A path may hold a quote or a bracket.
  }
  open_.add_line(line);
  return !open_.any() && !stops_midway(call ? call->argument : text_);
}

Outcome evaluate_and_print(Session& session, const SourcePointer& source) {
  Outcome outcome = session.run_script(source, true);
  if (outcome.kind == Outcome::Kind::Finished && repeats_output(source, outcome.text)) {
    outcome.text.clear();
  }
  return outcome;
}

}  // namespace st
