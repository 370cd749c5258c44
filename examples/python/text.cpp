#include "text.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <vector>
#include <weft/room.hpp>

namespace python {
namespace {

/// The fewest digits that read back as `number`.
std::string float_text(double number) {
  if (std::isnan(number)) {
    return "nan";
  }
  const double size = std::fabs(number);
  const bool is_plain = size == 0 || (size >= 1e-4 && size < 1e16);
  std::array<char, 32> digits{};
  const auto format = is_plain ? std::chars_format::fixed : std::chars_format::scientific;
  const std::string text(digits.data(),
                         std::to_chars(digits.begin(), digits.end(), number, format).ptr);
  return is_plain && text.find('.') == std::string::npos ? text + ".0" : text;
}

std::string quote(const std::string& text) {
  const char mark =
      text.find('\'') != std::string::npos && text.find('"') == std::string::npos ? '"' : '\'';
  std::string result(1, mark);
  for (const char each : text) {
    if (each == mark || each == '\\' || each == '\n' || each == '\t') {
      result += '\\';
    }
    result += each == '\n' ? 'n' : each == '\t' ? 't' : each;
  }
  return result + mark;
}

std::string type_name(Ref value) {
  switch (weft::class_index(value)) {
    case weft::nil_class: return "NoneType";
    case weft::true_class:
    case weft::false_class: return "bool";
    case weft::integer_class: return "int";
    case weft::float_class: return "float";
    case weft::string_class: return "str";
    case weft::list_class: return "list";
    case weft::dictionary_class: return "dict";
    case ClassKind: return "type";
    case InstanceKind: return class_of(value).name();
    case RangeKind: return "range";
    case GeneratorKind: return "generator";
    default: return "function";
  }
}

/// Writes what repr() returns.
class Printer {
 public:
  void print(Ref value) {
    weft::require_room(text.size());  // Lists that share their items can be exponentially long.
    switch (weft::class_index(value)) {
      case weft::nil_class: text += "None"; break;
      case weft::true_class: text += "True"; break;
      case weft::false_class: text += "False"; break;
      case weft::integer_class: text += std::to_string(weft::unbox_integer(value)); break;
      case weft::float_class: text += float_text(weft::unbox_float(value)); break;
      case weft::string_class: text += quote(weft::string_text(value)); break;
      case weft::list_class:
      case weft::dictionary_class: print_container(value); break;
      case ClassKind: text += "<class '" + class_in(value).name() + "'>"; break;
      default: text += '<' + type_name(value) + " object>";
    }
  }

  std::string text;

 private:
  void print_container(Ref container) {
    constexpr std::size_t most_nesting = 500;
    if (open_.size() == most_nesting) {
      fail("RecursionError", "maximum recursion depth exceeded while getting a repr");
    }
    const bool is_list = weft::is_list(container);
    if (std::ranges::find(open_, container) != open_.end()) {
      text += is_list ? "[...]" : "{...}";
      return;
    }
    open_.push_back(container);
    text += is_list ? '[' : '{';
    for (std::size_t index = 0; is_list && index < weft::list_size(container); ++index) {
      text += index == 0 ? "" : ", ";
      print(weft::list_at(container, index));
    }
    const char* separator = "";
    for (std::size_t at = 0;
         !is_list && (at = weft::dictionary_next(container, at)) != weft::no_entry; ++at) {
      text += std::exchange(separator, ", ");
      print(weft::dictionary_key(container, at));
      text += ": ";
      print(weft::dictionary_value(container, at));
    }
    text += is_list ? ']' : '}';
    open_.pop_back();
  }

  std::vector<Ref> open_;  // The containers that are being printed.
};

std::string represent(Ref value) {
  Printer printer;
  printer.print(value);
  return printer.text;
}

[[noreturn]] void fail_with(const char* class_name, std::string message, const std::string& part) {
  throw Fault{class_name, message.replace(message.find('%'), 1, part)};
}

}  // namespace

void fail_on_type(const char* class_name, const char* message, Ref value) {
  fail_with(class_name, message, type_name(value));
}

void fail_on_value(const char* class_name, const char* message, Ref value) {
  fail_with(class_name, message, represent(value));
}

void fail_on_name(const char* class_name, const char* message, Name name) {
  fail_with(class_name, message, *name);
}

std::string to_text(const Program& program, Ref value) {
  if (is_instance(value, class_in(program.exception.get()))) {
    value = weft::find_property(value, program.message).get(value);
  }
  return value.is_null()          ? ""
         : weft::is_string(value) ? weft::string_text(value)
                                  : represent(value);
}

std::string traceback_text(const Program& program, const Raised& raised, const std::string& path) {
  std::string text = "Traceback (most recent call last):\n";
  for (Ref entry = raised.traceback; !entry.is_null(); entry = weft::immutable_slot(entry, 2)) {
    text += "  File \"" + path + "\", line " + represent(weft::immutable_slot(entry, 1)) + ", in " +
            *target_of<Code>(entry)->name + '\n';
  }
  const std::string message = to_text(program, raised.exception);
  return text + type_name(raised.exception) + (message.empty() ? "" : ": ") + message;
}

}  // namespace python
