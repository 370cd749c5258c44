#include "cli/debugger.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <sstream>
#include <stdexcept>

#include "cli/input.hpp"

namespace st {
namespace {

constexpr std::size_t usual_stack_count = 30;
constexpr std::size_t lines_around = 3;
constexpr std::size_t longest_value = 200;

std::size_t number_in(const CommandCall& call, std::size_t if_absent) {
  const std::string& text = call.argument;
  std::size_t number = if_absent;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (!text.empty() && (error != std::errc() || end != text.data() + text.size())) {
    throw std::runtime_error(call.name + " takes a number, not " + text);
  }
  return number;
}

}  // namespace

Outcome Debugger::run(const CommandCall& call) {
  call.check();
  const std::size_t selected = suspension_.selected();
  if (call.name == ":resume") {
    return resume(call.argument);
  }
  std::string text;
  if (call.name == ":abandon") {
    abandons_ = true;
  } else if (call.name == ":stack") {
    text = list_stack(number_in(call, usual_stack_count));
  } else if (call.name == ":vars") {
    text = list_variables();
  } else if (call.name == ":up") {
    text = select(selected + 1);
  } else if (call.name == ":down") {
    if (selected == 0) {
      throw std::runtime_error("this is the innermost activation");
    }
    text = select(selected - 1);
  } else {
    text = select(number_in(call, selected));
  }
  return {Outcome::Kind::Finished, text};
}

std::string Debugger::heading_of(std::size_t number) const {
  return fmt::format("{} {} {}", number == suspension_.selected() ? '>' : ' ', number,
                     suspension_.describe(number));
}

std::string Debugger::show_selected() const {
  const auto [source, first_line, current_line] = suspension_.listing();
  std::string text = heading_of(suspension_.selected());
  std::istringstream lines(source);
  std::string line;
  for (std::size_t number = first_line;
       number <= current_line + lines_around && std::getline(lines, line); ++number) {
    if (number + lines_around >= current_line) {
      text += fmt::format("\n  {:2} {:4}  {}", number == current_line ? "->" : "", number, line);
    }
  }
  return text;
}

// In a deep stack it lists the neighbours of the selected activation, so that all can be seen.
std::string Debugger::list_stack(std::size_t count) const {
  const std::size_t size = suspension_.size();
  count = std::clamp<std::size_t>(count, 1, size);
  const std::size_t selected = suspension_.selected();
  const std::size_t first = std::min(selected - std::min(selected, count / 2), size - count);
  std::string text = first > 0 ? fmt::format("  ... {} more ...\n", first) : "";
  for (std::size_t number = first; number < first + count; ++number) {
    text += (number > first ? "\n" : "") + heading_of(number);
  }
  const std::size_t rest = size - first - count;
  return rest > 0 ? fmt::format("{}\n  ... {} more ...", text, rest) : text;
}

std::string Debugger::list_variables() {
  std::string text;
  for (const std::string& name : suspension_.variable_names()) {
    const Outcome value = session_.print_briefly(typed_source(name), longest_value);
    if (suspension_.is_over()) {
      break;
    }
    // An object that is only half made may well fail to print.
    text += fmt::format(
        "{}{}: {}", text.empty() ? "" : "\n", name,
        value.kind == Outcome::Kind::Finished
            ? value.text
            : "(cannot be printed: " + value.text.substr(0, value.text.find('\n')) + ')');
  }
  return text;
}

std::string Debugger::select(std::size_t number) {
  if (number >= suspension_.size()) {
    throw std::runtime_error(
        fmt::format("the activations are numbered from 0 to {}", suspension_.size() - 1));
  }
  suspension_.select(number);
  return show_selected();
}

Outcome Debugger::resume(const std::string& statements) {
  const Outcome outcome =
      statements.empty() ? Outcome() : session_.prepare_answer(typed_source(statements));
  resumes_ = outcome.kind == Outcome::Kind::Finished;
  return outcome;
}

}  // namespace st
