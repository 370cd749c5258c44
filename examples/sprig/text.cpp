#include "text.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <vector>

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

std::string string_text(Ref string) {
  std::string text(weft::byte_size(string), ' ');
  for (std::size_t index = 0; index < text.size(); ++index) {
    text[index] = static_cast<char>(weft::byte_at(string, index));
  }
  return text;
}

/// Shows an array and those within it. Nothing here collects, so it may keep Refs.
class ArrayWriter {
 public:
  std::string text(Ref array) {
    if (std::ranges::find(open_, array) != open_.end()) {
      return "[...]";
    }
    open_.push_back(array);
    std::string result = "[";
    for (std::size_t index = 0; index < weft::slot_count(array); ++index) {
      result += index == 0 ? "" : ", ";
      if (elements_left_ == 0) {
        result += "...";
        break;
      }
      --elements_left_;
      const Ref element = weft::element(array, index);
      result += is_array(element) ? text(element) : to_text(element);
    }
    open_.pop_back();
    return result + ']';
  }

 private:
  std::vector<Ref> open_;
  /// Bounds the recursion, and the text of arrays that share their parts, which is exponential.
  std::size_t elements_left_ = 1000;
};

}  // namespace

std::string to_text(Ref value) {
  switch (weft::class_index(value)) {
    case weft::character_class: return is_true(value) ? "true" : "false";
    case weft::integer_class: return std::to_string(weft::unbox_integer(value));
    case weft::float_class: return float_text(weft::unbox_float(value));
    case string_class: return string_text(value);
    case array_class: return ArrayWriter().text(value);
    case closure_class: return "<fun " + function_of(value)->name + '>';
    default: return "nil";
  }
}

std::string type_name(Ref value) {
  switch (weft::class_index(value)) {
    case weft::character_class: return "bool";
    case weft::integer_class: return "int";
    case weft::float_class: return "float";
    case string_class: return "string";
    case array_class: return "array";
    case closure_class: return "function";
    default: return "nil";
  }
}

}  // namespace sprig
