// One trace, with its operations under the guest position and the C++ line that made them.
#pragma once

#include "log.hpp"
#include "terminal.hpp"

namespace weft::inspect {

enum class Stage : std::uint8_t { Raw, Optimized, Llvm, Assembly };

struct View {
  Stage stage = Stage::Optimized;
  /// At 2, shows the hottest region that holds the trace. That is the default for code, if there is
  /// one.
  std::optional<std::uint32_t> tier;
  /// Prints only the text, in full, as `opt` reads it.
  bool is_bare = false;
};

/// Throws Error if the log does not hold that.
void show_trace(const Log& log, Id id, View view, const Terminal& out);

/// The tracer's remark, and of a guard that has failed, "failed 12 times, bridge 7".
std::string note_on(const Log& log, const Line& line);

}  // namespace weft::inspect
