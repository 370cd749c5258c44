// Knows where a guest function's paths meet, and where they loop.
//
// A trace that runs on through a join gets a copy of the code behind it, specialized to its own
// path. That is faster, but n conditions in a row would make 2^n copies. So after a few, traces end
// at the join, and it gets a tree of its own, which they share. Only the copies that exist count,
// so a loop that is traced anew starts with a clean slate.
#pragma once

#include <utility>

#include "policy/by_location.hpp"

namespace weft::policy {

class Joins {
 public:
  explicit Joins(const Parameters& parameters) : parameters_(parameters) {}

  void add_location(LocationId location) { states_.reset(location); }

  [[nodiscard]] bool is_loop(LocationId location) const { return states_[location].is_loop; }
  void set_loop(LocationId location, bool is_loop) { states_[location].is_loop = is_loop; }
  /// Notes that a recording has come to a location. Returns whether it was there before.
  bool is_revisited(LocationId location, TraceId trace) {
    return std::exchange(states_[location].last_visitor, trace) == trace;
  }

  /// Tracelets and traces are counted apart, since a trace is to replace the tracelets on its path.
  Copies& copies(LocationId location, const TraceProfile& trace) {
    return trace.is_tracelet ? states_[location].in_tracelets : states_[location].in_traces;
  }
  /// Notes that a recording has come here from `previous`, or from within an instruction if that is
  /// 0. Returns whether this is a join that has all the copies that it may have.
  bool is_saturated(Copies& copies, LocationId previous, std::uint32_t most, std::uint32_t most_short) const {
    copies.is_join = copies.count > 0 && (copies.is_join || copies.predecessor != previous);
    return copies.is_join && copies.count >= (copies.tail < parameters_.short_tail ? most_short : most);
  }

  /// For a trace that has been abandoned or thrown away.
  void remove_copies(const TraceProfile& trace) {
    for (const LocationId location : trace.passed) {
      std::uint32_t& count = copies(location, trace).count;
      count -= count > 0 ? 1 : 0;  // `forget_code` may have reset the count meanwhile.
    }
  }

 private:
  struct State {
    bool is_loop = false;
    TraceId last_visitor = 0;
    Copies in_traces = {};
    Copies in_tracelets = {};
  };

  const Parameters& parameters_;
  ByLocation<State> states_;
};

}  // namespace weft::policy
