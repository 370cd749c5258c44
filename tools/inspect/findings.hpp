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
  /// If this is set, it is one finding wherever it costs, as the calls of one function are.
  bool is_one_for_all_lines = false;
  /// For a call: whether the cure has it traced, which may also spare the objects that it needs.
  bool would_be_traced = false;
};

/// The findings of a run, and where the rest of its time went. All of that adds up to `seconds`.
struct Advice {
  std::vector<Finding> findings;
  double seconds = 0;
  double in_findings = 0;
  double in_small_findings = 0;  ///< Each of those is too small to tell from noise.
  double nothing_to_mend = 0;    ///< Compiled code that no finding concerns.
  double in_log = 0;
};

/// The findings come costliest first, but for the news that the run did not come to its end.
Advice advise(const Log& log);
inline std::vector<Finding> diagnose(const Log& log) { return advise(log).findings; }
void print_advice(const Advice& advice, std::size_t top, const Terminal& out);

}  // namespace weft::inspect
