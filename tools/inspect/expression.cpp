#include "expression.hpp"

#include <cctype>

namespace weft::inspect {
namespace {

constexpr std::size_t longest_expression = 60;

bool is_in_name(char each) {
  const auto byte = static_cast<unsigned char>(each);
  return std::isalnum(byte) != 0 || each == '_' || byte >= 0x80;
}

bool opens(char each) { return each == '(' || each == '['; }
bool closes(char each) { return each == ')' || each == ']'; }

/// Returns the length of the operator that selects a member, if the text starts with one.
std::size_t selector_at(std::string_view text) {
  return text.starts_with("->") || text.starts_with("::") ? 2 : text.starts_with('.') ? 1 : 0;
}

std::size_t start_of_chain(std::string_view line, std::size_t at) {
  for (int depth = 0; at > 0; --at) {
    const char before = line[at - 1];
    if (depth == 0 && at >= 2 && selector_at(line.substr(at - 2)) == 2) {
      --at;
    } else if (closes(before) || (depth > 0 && opens(before))) {
      depth += closes(before) ? 1 : -1;
    } else if (depth == 0 && !is_in_name(before) && before != '.') {
      break;
    }
  }
  return at;
}

/// Brackets that close on a later line are left out.
std::size_t end_of_chain(std::string_view line, std::size_t at) {
  std::size_t end = at;
  for (int depth = 0; at < line.size();) {
    const char next = line[at];
    if (opens(next) || (depth > 0 && closes(next))) {
      depth += opens(next) ? 1 : -1;
    } else if (depth == 0 && !is_in_name(next) && selector_at(line.substr(at)) == 0) {
      break;
    }
    at += selector_at(line.substr(at)) == 2 ? 2 : 1;
    end = depth == 0 ? at : end;
  }
  return end;
}

}  // namespace

std::string_view expression_at(std::string_view line, std::uint32_t column) {
  if (column == 0 || column > line.size()) {
    return {};
  }
  std::size_t begin = column - 1;
  std::size_t end = 0;
  const std::string_view rest = line.substr(begin);
  const bool is_step = rest.starts_with("++") || rest.starts_with("--");
  // A range-based `for` does its work at its colon.
  if ((is_step && rest.size() > 2 && is_in_name(rest[2])) || rest.starts_with(": ")) {
    begin += 2;
    end = end_of_chain(line, begin);
  } else if (rest.starts_with('=') || rest.substr(1).starts_with('=') || is_step) {
    end = line.substr(0, begin).find_last_not_of(' ') + 1;
    begin = start_of_chain(line, end);
    begin -= begin > 0 && line[begin - 1] == '*' ? 1 : 0;
  } else if (rest.starts_with('*')) {
    end = end_of_chain(line, begin + 1);
  } else {
    end = end_of_chain(line, begin);
    begin = start_of_chain(line, begin);
  }
  const std::string_view chain = line.substr(begin, end - begin);
  return chain.size() <= longest_expression && chain != "*" && chain != "return" ? chain : "";
}

}  // namespace weft::inspect
