// What a log holds for advice: each sample with all that it can be blamed on, and the native
// functions that it was in. A log of release 0.1 has the samples, but no native functions.
#pragma once

#include "tables.hpp"

namespace weft::inspect {

/// A function of the program or of a library, as its symbol names it.
struct Native {
  std::string name;  ///< Without parameters. It is empty for code without a symbol.
  std::string module;
  Source source = {};  ///< Only one that a portal can reach has this.
  bool is_portal = false;
  bool is_marked_collector = false;
};

/// The source lines of the hints that lead to one merge point.
struct MergePoint {
  std::string portal;
  std::vector<Id> back_edges;
  std::vector<Id> guest_calls;
  std::vector<Id> guest_returns;
};

/// One sample. Each is claimed by at most one finding, which is why the findings add up.
struct Cost {
  Activity activity = Activity::Log;
  double seconds = 0;
  /// These two name the line that ran, or whose call led to the native code that ran.
  Id trace = 0;
  std::uint32_t line = 0;
  /// The interpreter's location, the trace that was being made, or the one that the blackhole left.
  Id subject = 0;
  std::uint32_t exit = 0;
  Id stretch =
      0;  ///< The same for samples between two of the interpreter's visits to the run time.
  Id stack = 0;
};

/// How the program ended, if `weft-inspect run` saw it.
struct Ending {
  std::uint32_t status = 0;
  std::uint32_t signal = 0;
};

struct Evidence {
  std::vector<Cost> costs;  ///< In the order of time.
  Table<Native> natives;
  Table<std::vector<Id>> stacks;   ///< Of natives, innermost first.
  Table<MergePoint> merge_points;  ///< By their sources.
  Table<double> stretch_seconds;
  Ending ending;
};

}  // namespace weft::inspect
