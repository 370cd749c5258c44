#include "policy/inlining.hpp"

#include <algorithm>
#include <utility>

namespace weft::policy {

std::optional<CallReason> Inlining::verdict(LocationId function) const {
  const State& state = states_[function];
  return calendar_.epoch() < state.verdict_ends ? std::optional(state.verdict) : std::nullopt;
}

bool Inlining::would_acquit(LocationId function, std::size_t guards) const {
  const State& state = states_[function];
  return state.verdict != CallReason::TooLarge || 2 * guards < state.guards;
}

void Inlining::acquit(LocationId function) {
  states_[function].verdict_ends = states_[function].polymorphism_ends = 0;
}

bool Inlining::convict(LocationId function, CallReason reason) {
  if (verdict(function)) {
    return false;
  }
  State& state = states_[function];
  state.verdict = reason;
  state.verdict_ends =
      calendar_.epoch() + state.relapses.stretch(parameters_.memory_epochs, calendar_.era());
  // The time that it serves does not count toward its forgiveness.
  state.relapses.fail(parameters_.most_doublings, calendar_.era());
  state.relapses.hold_until(state.verdict_ends / parameters_.memory_epochs);
  return true;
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
    if (!verdict(function)) {
      largest = std::max(largest, {count, function});
    }
  }
  const auto [count, function] = largest;
  if (function != 0) {
    convict(function, CallReason::TooLarge);
    states_[function].guards = count;
  }
  return function;
}

void Inlining::blame_for_bridge(TraceProfile& bridge) {
  if (bridge.is_tracelet) {
    bridge.functions.clear();
  }
  TreeProfile::Growth& growth = bridge.tree->growth;
  for (auto function = bridge.functions.begin(); function != bridge.functions.end(); ++function) {
    TreeProfile::Growth::Amount& amount = growth.by_function[*function];
    amount.add(bridge, 1);
    if (amount.bridges >= parameters_.branchy_bridges &&
        amount.operations >= parameters_.branchy_operations) {
      convict(*function, CallReason::TooBranchy);
      // Only the innermost is to blame: without it, its callers may be small.
      bridge.functions.erase(function + 1, bridge.functions.end());
      return;
    }
  }
}

void Inlining::forget_bridge(const TraceProfile& bridge) {
  for (const LocationId function : bridge.functions) {
    bridge.tree->growth.by_function[function].add(bridge, -1);
  }
}

}  // namespace weft::policy
