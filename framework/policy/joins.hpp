// Knows where a guest function's paths meet, and where they loop.
//
// A trace that runs on through a join gets a copy of the code behind it, specialized to its own
// path. That is faster, but n conditions in a row would make 2^n copies. So after a few, traces go
// on in code that they share: they end at the join, or, within an inlined function, call the rest
// of it. Either way the join gets a tree of its own. So the code of a tree is at most a few times
// the size of the guest's code that it covers, however many paths that has.
//
// Only the copies that exist count, so a loop that is traced anew starts with a clean slate.
#pragma once

#include <utility>

#include "policy/by_location.hpp"

namespace weft::policy {

class Joins {
 public:
  void add_location(LocationId location) { states_.reset(location); }

  [[nodiscard]] bool is_loop(LocationId location) const { return states_[location].is_loop; }
  void set_loop(LocationId location, bool is_loop) { states_[location].is_loop = is_loop; }
  /// Notes that a recording has come to a location. Returns whether it was there before.
  bool is_revisited(LocationId location, TraceId trace) {
    return std::exchange(states_[location].last_visitor, trace) == trace;
  }

  /// Of a location of the function in which `trace` begins. Tracelets are counted apart, since a
  /// trace is to replace those on its path.
  Copies& copies(LocationId location, const TraceProfile& trace) {
    return trace.is_tracelet ? states_[location].in_tracelets : states_[location].in_traces;
  }
  /// For a trace that has been abandoned or thrown away.
  void remove_copies(const TraceProfile& trace) {
    for (const LocationId location : trace.passed) {
      std::uint32_t& count = copies(location, trace).count;
      count -= count > 0 ? 1 : 0;  // `forget_code` may have reset the count meanwhile.
    }
    for (Copies* each : trace.passed_inlined) {
      --each->count;
    }
  }

 private:
  struct State {
    bool is_loop = false;
    TraceId last_visitor = 0;
    Copies in_traces = {};
    Copies in_tracelets = {};
  };

  ByLocation<State> states_;
};

}  // namespace weft::policy
