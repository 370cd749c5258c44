// The operations of a log's lines, as the framework's parser takes them apart.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "ir/text.hpp"
#include "log.hpp"

namespace weft::inspect {

using ir::syntax::Term;

/// Holds views of the line's text. A heading has no opcode, and neither has a line that does not
/// parse, so that one such line does not keep a log from being read.
struct Operation : ir::syntax::Operation {
  explicit Operation(std::string_view text);

  /// Returns an empty term if there are not that many.
  [[nodiscard]] Term argument(std::size_t index) const {
    return index < arguments.size() ? arguments[index] : Term();
  }
  [[nodiscard]] bool is_check() const { return opcode == "guard" || opcode == "branch"; }

  bool is_heading = false;
};

std::string term_text(const Term& term);
std::vector<Operation> operations_of(const std::vector<Line>& lines);

/// Returns the role of the primitive that the line calls, or "".
std::string_view role_of(const Log& log, const Line& line);

/// The text gives a variable's type only where it is defined, so this searches the trace.
std::string_view type_of(const Trace& trace, const Term& term);

/// Returns the line as people want to read it: with names for addresses, and without its snapshot.
std::string readable_text(const Log& log, const Line& line);

/// Returns a C++ function's name without its template arguments and parameters.
std::string short_name(std::string name);
inline std::string short_name(const Function& function) { return short_name(function.name); }

}  // namespace weft::inspect
