// Takes the text of a line apart. Unlike the framework's parser it knows no opcodes and never
// fails, so it also reads what an older or a newer release wrote.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "log.hpp"

namespace weft::inspect {

/// Views of the line's text. A block's heading has no opcode.
struct Operation {
  explicit Operation(std::string_view text);

  /// The value of `name=value`, or "".
  [[nodiscard]] std::string_view field(std::string_view name) const;
  [[nodiscard]] bool has_flag(std::string_view name) const;
  [[nodiscard]] std::string_view argument(std::size_t index) const {
    return index < arguments.size() ? arguments[index] : "";
  }
  [[nodiscard]] bool is_check() const { return opcode == "guard" || opcode == "branch"; }

  std::string_view result;
  std::string_view opcode;
  std::vector<std::string_view> arguments;
  std::vector<std::string_view> attributes;
};

inline bool is_variable(std::string_view value) { return value.starts_with('v'); }

std::vector<Operation> operations_of(const std::vector<Line>& lines);

/// The text for reading: names for addresses, and no snapshot.
std::string readable_text(const Log& log, const Line& line);

/// A C++ function's name without its parameters.
std::string short_name(const Function& function);

}  // namespace weft::inspect
