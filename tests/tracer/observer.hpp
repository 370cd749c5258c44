// Runs code under a runtime of its own, and reads back from the log what was compiled.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>
#include <weft/runtime.hpp>

namespace tests {

/// How often each opcode occurs.
using Counts = std::map<std::string, int>;

struct Observed {
  std::int64_t result = 0;
  weft::Statistics statistics;
  std::vector<std::vector<std::string>> traces;   ///< The optimized lines of each, as recorded.
  std::vector<std::vector<std::string>> regions;  ///< Those of each unit of tier 2.
  std::vector<std::string> guests;                ///< Where each trace starts.
  std::vector<std::string> abort_sources;
  /// The guest's stacks that recordings have passed through, each outermost first.
  std::set<std::vector<std::string>> stacks;

  [[nodiscard]] Counts trace(std::size_t number = 0) const;
  /// How often a trace calls that primitive, not counting what its exits would do.
  [[nodiscard]] int calls_of(const std::string& primitive, std::size_t number = 0) const;
  /// What is left in the last region's loop, after its peeled round.
  [[nodiscard]] Counts loop() const;
};

/// Runs `program` once, compiling in line at low thresholds.
Observed observe(const std::function<std::int64_t()>& program, const std::string& options = "");

/// Requires that `program` gives one result with the JIT off and in every mode, and that it reaches
/// compiled code. Returns what `observe` does.
Observed check_modes(const std::function<std::int64_t()>& program);

}  // namespace tests
