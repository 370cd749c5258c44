#include "policy/inlining.hpp"

#include <algorithm>
#include <utility>

namespace weft::policy {

bool Inlining::would_acquit(LocationId function, std::size_t guards) const {
  const State& state = states_[function];
  return state.guards == 0 || 2 * guards < state.guards;
}

void Inlining::acquit(LocationId function) {
  states_[function].verdict_ends = states_[function].polymorphism_ends = 0;
}

bool Inlining::multiplies_callees(LocationId call, LocationId caller, LocationId callee) {
  const Epoch now = calendar_.epoch();
  State& site = states_[call];
  if (const LocationId before = std::exchange(site.callee, callee);
      before != 0 && before != callee) {
    site.variation_ends = now + parameters_.memory_epochs;
  }
  if (now >= site.variation_ends) {
    return false;
  }
  if (caller != 0) {
    states_[caller].polymorphism_ends = now + parameters_.memory_epochs;
  }
  return now < states_[callee].polymorphism_ends;
}

LocationId Inlining::blame_for_length(const std::unordered_map<LocationId, std::size_t>& guards) {
  std::pair<std::size_t, LocationId> largest = {0, 0};
  for (const auto& [function, count] : guards) {
    if (!is_too_large(function)) {
      largest = std::max(largest, {count, function});
    }
  }
  const auto [count, function] = largest;
  if (function != 0) {
    State& state = states_[function];
    state.guards = count;
    state.verdict_ends =
        calendar_.epoch() + state.relapses.stretch(parameters_.memory_epochs, calendar_.era());
    // The time that it serves does not count toward its forgiveness.
    state.relapses.fail(parameters_.most_doublings, calendar_.era());
    state.relapses.hold_until(state.verdict_ends / parameters_.memory_epochs);
  }
  return function;
}

}  // namespace weft::policy
