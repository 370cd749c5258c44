// One trace, with its operations under the guest position and the C++ line that made them.
#pragma once

#include "log.hpp"
#include "terminal.hpp"

namespace weft::inspect {

enum class Stage : std::uint8_t { Raw, Optimized, Llvm, Assembly };

struct View {
  Stage stage = Stage::Optimized;
  /// Tier 2 shows the hottest region that holds the trace. That is the default for LLVM's IR, and
  /// for assembly if the trace has a region.
  std::optional<std::uint32_t> tier;
  /// Prints only the text, in full, as `opt` reads it.
  bool is_bare = false;
};

/// Throws Error if the log does not hold that trace, or not at that stage and tier.
void show_trace(const Log& log, Id id, View view, const Terminal& out);

/// Returns the tracer's remark on the line. For a guard that has failed, it adds words such as
/// "failed 12 times, bridge 7".
std::string note_on(const Log& log, const Line& line);

}  // namespace weft::inspect
