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

  /// Notes that a recording has come here from `previous`, or from within an instruction if that is
  /// 0. Returns whether this is a join that has all the copies that it may have.
  bool is_saturated(LocationId location, LocationId previous) {
    State& state = states_[location];
    state.is_join = state.copies > 0 && (state.is_join || state.predecessor != previous);
    const std::uint32_t most = state.tail < parameters_.short_tail ? parameters_.most_short_copies
                                                                   : parameters_.most_copies;
    return state.is_join && state.copies >= most;
  }

  void add_copy(LocationId location, LocationId previous) {
    states_[location].predecessor = previous;
    ++states_[location].copies;
  }
  void set_tail(LocationId location, std::size_t operations) {
    states_[location].tail = operations;
  }
  /// For a trace that has been abandoned or thrown away.
  void remove_copies(const TraceProfile& trace) {
    for (const LocationId location : trace.passed) {
      std::uint32_t& copies = states_[location].copies;
      copies -= copies > 0 ? 1 : 0;  // `forget_code` may have reset the count meanwhile.
    }
  }

 private:
  struct State {
    bool is_loop = false;
    bool is_join = false;
    TraceId last_visitor = 0;
    std::uint32_t copies = 0;    ///< Traces that run on through it.
    LocationId predecessor = 0;  ///< Where the last of those came from.
    std::uint32_t tail = 0;      ///< How many operations that one has from here on.
  };

  const Parameters& parameters_;
  ByLocation<State> states_;
};

}  // namespace weft::policy
