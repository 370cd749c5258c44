#include "value.hpp"

#include <array>
#include <charconv>
#include <cmath>

#include "nodes.hpp"

namespace sprig {
namespace {

/// The shortest text that reads back as `number`, and never that of an int.
std::string float_text(double number) {
  if (std::isnan(number)) {
    return "nan";  // Its sign depends on who computed it: the processor or a constant folder.
  }
  std::array<char, 32> buffer{};
  char* const begin = buffer.data();
  const std::string text(begin, std::to_chars(begin, begin + buffer.size(), number).ptr);
  return text.find_first_not_of("-0123456789") == std::string::npos ? text + ".0" : text;
}

}  // namespace

std::string to_text(Value value) {
  switch (value.tag) {
    case Tag::Bool: return value.is_true() ? "true" : "false";
    case Tag::Int: return std::to_string(value.as_int());
    case Tag::Float: return float_text(value.as_float());
    case Tag::String: return value.as_string();
    case Tag::Function: return "<fun " + value.as_function()->name + '>';
    default: return "nil";
  }
}

std::string type_name(Value value) {
  switch (value.tag) {
    case Tag::Bool: return "bool";
    case Tag::Int: return "int";
    case Tag::Float: return "float";
    case Tag::String: return "string";
    case Tag::Function: return "function";
    default: return "nil";
  }
}

}  // namespace sprig
