// A side table, in which one part of the policy keeps what it knows of each location.
#pragma once

#include <cassert>
#include <vector>

#include "policy/profile.hpp"

namespace weft::policy {

template <class State>
class ByLocation {
 public:
  /// Gives a location the state of one that has never been seen, and makes room for it if need be.
  void reset(LocationId location, State state = {}) {
    states_.resize(std::max<std::size_t>(states_.size(), location + 1));
    states_[location] = state;
  }

  State& operator[](LocationId location) {
    assert(location != 0 && location < states_.size());
    return states_[location];
  }
  const State& operator[](LocationId location) const {
    assert(location != 0 && location < states_.size());
    return states_[location];
  }

  /// One more than the highest number of a location.
  [[nodiscard]] LocationId end() const { return states_.size(); }

 private:
  std::vector<State> states_;
};

}  // namespace weft::policy
