#include "operation.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace weft::inspect {

std::string term_text(const Term& term) {
  return fmt::format("{}{}{}", term.word, term.type.empty() ? "" : ":", term.type);
}

Operation::Operation(std::string_view text) {
  ir::syntax::Line line;
  try {
    line = ir::syntax::parse_line(text);
  } catch (const ir::ParseError&) {
    return;
  }
  is_heading = std::holds_alternative<ir::syntax::Heading>(line);
  if (auto* statement = std::get_if<ir::syntax::Statement>(&line)) {
    ir::syntax::Operation::operator=(std::move(statement->operation));
  }
}

std::vector<Operation> operations_of(const std::vector<Line>& lines) {
  std::vector<Operation> operations;
  operations.reserve(lines.size());
  for (const Line& line : lines) {
    operations.emplace_back(line.text);
  }
  return operations;
}

std::string_view role_of(const Log& log, const Line& line) {
  // Compiled code calls a stand-in for `new`, which the log knows only by this name.
  return line.text.find("primitive=operator_new") != std::string::npos
             ? std::string_view("new")
             : log.functions(line.function).role;
}

std::string_view type_of(const Trace& trace, const Term& term) {
  const std::string definition = fmt::format("{}:", term.word);
  for (const Line& line : trace.lines) {
    if (const std::size_t at = line.text.find(definition);
        term.is_variable() && at != std::string::npos) {
      const std::string_view rest = std::string_view(line.text).substr(at + definition.size());
      return rest.substr(0, rest.find_first_of(" ,)"));
    }
  }
  return term.type;
}

std::string readable_text(const Log& log, const Line& line) {
  const Operation operation(line.text);
  if (operation.opcode.empty()) {
    return line.text;
  }
  std::string text(line.text.data(), operation.opcode.data() + operation.opcode.size());
  std::vector<std::string> values;
  std::ranges::transform(operation.arguments, std::back_inserter(values), term_text);
  if (line.function != 0 && !values.empty()) {
    values.front() = short_name(log.functions(line.function));
  } else if (line.anchor != 0) {
    values.insert(values.begin(), fmt::format("<{}>", log.anchors(line.anchor).guest));
  }
  text += fmt::format("{}{}", values.empty() ? "" : " ", fmt::join(values, ", "));
  const bool is_call = operation.opcode.starts_with("call");
  for (const auto& [name, value] : operation.attributes) {
    const bool is_plumbing = name == "address" || name == "primitive" ||
                             (is_call && (!value.empty() || name == "direct"));
    text += is_plumbing ? "" : fmt::format(" {}{}{}", name, value.empty() ? "" : "=", value);
  }
  return text;
}

std::string short_name(std::string name) {
  constexpr std::string_view anonymous = "(anonymous namespace)::";
  for (std::size_t at = 0; (at = name.find(anonymous)) != std::string::npos;) {
    name.erase(at, anonymous.size());
  }
  // Template arguments go, and then the parameters.
  std::string bare;
  int depth = 0;
  for (const char each : name) {
    const bool is_operator = bare.ends_with("operator") || bare.ends_with("operator<");
    if (each == '(' && depth == 0 && !is_operator) {
      break;
    }
    depth += each == '<' && !is_operator ? 1 : 0;
    if (depth == 0) {
      bare += each;
    }
    depth -= each == '>' && depth > 0 ? 1 : 0;
  }
  // A template's name starts with the type of its result.
  const std::size_t space = bare.rfind(' ', bare.find("operator"));
  return bare.substr(space != std::string::npos ? space + 1 : 0);
}

}  // namespace weft::inspect
