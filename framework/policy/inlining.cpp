#include "policy/inlining.hpp"

#include <algorithm>
#include <utility>

namespace weft::policy {
namespace {

/// Sums up all the copies of the guards at one location.
struct Tally {
  std::uint64_t reached = 0;
  std::uint64_t failed = 0;
};

/// By inlined function, and then by location.
using Tallies = std::unordered_map<LocationId, std::unordered_map<LocationId, Tally>>;

Tallies tally_guards(const TreeProfile& tree) {
  Tallies tallies;
  for (const TraceProfile* trace : tree.traces) {
    std::uint64_t reaching = trace->runs;
    for (const GuardProfile& guard : trace->guards) {
      if (guard.callee != 0) {
        Tally& tally = tallies[guard.callee][guard.position];
        tally.reached += reaching;
        tally.failed += guard.times_taken();
      }
      reaching -= std::min(reaching, guard.times_taken());
    }
  }
  return tallies;
}

}  // namespace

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
  TreeProfile::Growth& growth = bridge.tree->growth;
  growth.lately.add(bridge, 1);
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

bool Inlining::blame_for_explosion(TreeProfile& tree) {
  TreeProfile::Growth& growth = tree.growth;
  const TraceProfile& root = tree.root();
  const bool counts_all_runs = root.tiering.host == 0;
  if (!counts_all_runs || growth.lately.bridges < parameters_.diverging_bridges) {
    return false;
  }
  const std::uint64_t runs = root.runs - std::exchange(growth.runs_before, root.runs);
  const std::uint64_t exits = tree.exits - std::exchange(growth.exits_before, tree.exits);
  if (std::exchange(growth.lately, {}).operations < parameters_.diverging_operations ||
      exits * parameters_.diverging_odds < runs) {
    return false;
  }
  const auto is_harmless = [&](const auto& at_location) {
    return (at_location.second.failed + 1) * parameters_.harmless_odds <=
           at_location.second.reached;
  };
  bool has_blamed = false;
  for (const auto& [function, locations] : tally_guards(tree)) {
    if (locations.size() >= parameters_.fewest_guarded &&
        !std::ranges::all_of(locations, is_harmless)) {
      has_blamed |= convict(function, CallReason::TooBranchy);
    }
  }
  return has_blamed;
}

}  // namespace weft::policy
