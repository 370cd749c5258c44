#include "operation.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace weft::inspect {
namespace {

std::string_view without_snapshot(std::string_view text) { return text.substr(0, text.find(" [")); }

/// A value is a variable, a number or a truth; anything else is a field or a flag.
bool is_value(std::string_view word) {
  const std::size_t first = is_variable(word) || word.starts_with('-') ? 1 : 0;
  return word == "true" || word == "false" ||
         (first < word.size() && word[first] >= '0' && word[first] <= '9');
}

}  // namespace

Operation::Operation(std::string_view text) {
  if (text.ends_with("):")) {
    return;
  }
  text = without_snapshot(text);
  if (const std::size_t equals = text.find(" = "); equals != std::string_view::npos) {
    result = text.substr(0, std::min(text.find(':'), equals));
    text.remove_prefix(equals + 3);
  }
  while (!text.empty()) {
    const std::string_view word = text.substr(0, text.find_first_of(", "));
    text.remove_prefix(std::min(word.size() + 1, text.size()));
    if (opcode.empty()) {
      opcode = word;
    } else if (!word.empty()) {
      (is_value(word) ? arguments : attributes).push_back(word);
    }
  }
}

std::string_view Operation::field(std::string_view name) const {
  for (const std::string_view each : attributes) {
    if (each.starts_with(name) && each.substr(name.size()).starts_with('=')) {
      return each.substr(name.size() + 1);
    }
  }
  return {};
}

bool Operation::has_flag(std::string_view name) const {
  return std::ranges::find(attributes, name) != attributes.end();
}

std::vector<Operation> operations_of(const std::vector<Line>& lines) {
  std::vector<Operation> operations;
  operations.reserve(lines.size());
  for (const Line& line : lines) {
    operations.emplace_back(line.text);
  }
  return operations;
}

std::string readable_text(const Log& log, const Line& line) {
  const Operation operation(line.text);
  if (operation.opcode.empty()) {
    return line.text;
  }
  std::string text(line.text.data(), operation.opcode.data() + operation.opcode.size());
  std::vector<std::string> values(operation.arguments.begin(), operation.arguments.end());
  if (line.function != 0 && !values.empty()) {
    values.front() = short_name(log.functions(line.function));
  } else if (line.anchor != 0) {
    values.insert(values.begin(), fmt::format("<{}>", log.anchors(line.anchor).guest));
  }
  text += fmt::format("{}{}", values.empty() ? "" : " ", fmt::join(values, ", "));
  const bool is_call = operation.opcode.starts_with("call");
  for (const std::string_view each : operation.attributes) {
    const bool is_plumbing =
        each.starts_with("address=") || each.starts_with("primitive=") ||
        (is_call && (each.find('=') != std::string_view::npos || each == "direct"));
    text += is_plumbing ? "" : fmt::format(" {}", each);
  }
  return text;
}

std::string short_name(const Function& function) {
  std::string name = function.name;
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
