// What makes a program slow, and what its interpreter's author can do about it.
#pragma once

#include "log.hpp"
#include "terminal.hpp"

namespace weft::inspect {

/// Another line of the interpreter that plays a part in a finding, such as where an object escapes.
struct Related {
  std::string role;
  Source source;
};

struct Finding {
  std::string kind;
  std::string title;
  std::string cause;
  std::string cure;
  Source source = {};
  std::vector<Related> related = {};
  /// The time that was sampled in the code that the finding concerns. A cure may save less, or
  /// more.
  double seconds = 0;
  double share = 0;
  // These three say where the finding costs most: the guest position, the trace, and its line.
  std::string guest = {};
  Id trace = 0;
  std::uint32_t line = 0;
};

/// Returns the findings, the costliest first. Those too small to tell from noise are left out.
std::vector<Finding> diagnose(const Log& log);
void print_findings(const std::vector<Finding>& findings, std::size_t top, const Terminal& out);

}  // namespace weft::inspect
