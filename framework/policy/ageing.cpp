#include "policy/ageing.hpp"

#include <utility>

namespace weft::policy {

void Ageing::add_location(LocationId location) {
  locations_ += location >= states_.end() || !states_[location].exists ? 1 : 0;
  ++new_locations_;
  states_.reset(location,
                {.exists = true, .last_used = calendar_.epoch(), .life = parameters_.idle_epochs});
}

void Ageing::remove_location(LocationId location) {
  assert(states_[location].exists);
  states_[location].exists = false;
  --locations_;
}

void Ageing::add(TraceProfile& trace) {
  trace.age.last_used = calendar_.epoch();
  const LocationId location = trace.tree->location;
  State& state = states_[location];
  note_used(location);
  if (std::exchange(state.was_dropped, false)) {
    const bool may_double = std::cmp_less_equal(
        std::bit_width(state.life / parameters_.idle_epochs), parameters_.most_doublings.value);
    state.life *= may_double ? 2 : 1;
  }
}

void Ageing::mark_used_traces() {
  const Epoch now = calendar_.epoch();
  for (const auto& [root, tree] : forest_.trees()) {
    for (TraceProfile* trace : tree->traces) {
      if (std::exchange(trace->age.runs, trace->runs) != trace->runs) {
        trace->age.last_used = now;
        note_used(tree->location);
      }
    }
  }
  for (const auto& [root, tree] : forest_.trees()) {
    // Bridges come before their parents here, so that a trace in use keeps those that lead to it.
    std::for_each(tree->traces.rbegin(), tree->traces.rend(), [&](TraceProfile* trace) {
      Epoch& last_used = trace->age.last_used;
      if (const LocationId host = trace->tiering.host; forest_.tree_at(host) != nullptr) {
        last_used = std::max(last_used, states_[host].last_used);
      }
      if (trace->parent != nullptr) {
        trace->parent->age.last_used = std::max(trace->parent->age.last_used, last_used);
      }
    });
  }
}

std::vector<TraceId> Ageing::find_cold_traces() {
  mark_used_traces();
  std::vector<TraceId> cold;
  for (const auto& [root, tree] : forest_.trees()) {
    const Epoch longest = states_[tree->location].life;
    for (const TraceProfile* trace : tree->traces) {
      if (trace->counts_runs() && calendar_.epoch() - trace->age.last_used > longest) {
        cold.push_back(trace->id);
        states_[tree->location].was_dropped |= trace->parent == nullptr;
        note_used(tree->location);  // It must outlast its tree, to remember that.
      }
    }
  }
  return cold;
}

std::vector<TraceId> Ageing::choose_evictions(std::size_t operations) {
  if (operations <= parameters_.cache_limit) {
    return {};
  }
  mark_used_traces();
  std::vector<const TreeProfile*> trees;
  std::size_t in_tier1 = 0;
  for (const auto& [root, tree] : forest_.trees()) {
    trees.push_back(tree);
    in_tier1 += tree->operations;
  }
  std::ranges::sort(trees, {}, [](const TreeProfile* tree) {
    return std::pair(tree->root().age.last_used, tree->root().id);
  });
  // A tree is taken to have its part of the tier 2 code too.
  const std::size_t kept = in_tier1 *
                           (std::size_t{parameters_.cache_limit} *
                            std::min(parameters_.kept_percent.value, 100U) / 100) /
                           operations;
  std::vector<TraceId> evicted;
  for (auto next = trees.begin(); next != trees.end() && in_tier1 > kept; ++next) {
    evicted.push_back((*next)->root().id);
    in_tier1 -= (*next)->operations;
  }
  return evicted;
}

std::vector<LocationId> Ageing::find_idle_locations() {
  std::vector<LocationId> candidates;
  for (LocationId location = 1; location < states_.end(); ++location) {
    if (states_[location].exists && !forest_.has_code(location)) {
      candidates.push_back(location);
    }
  }
  const auto is_idle = [&](LocationId location) {
    const State& state = states_[location];
    return state.is_dead || calendar_.epoch() - state.last_used >
                                std::max<Epoch>(parameters_.memory_epochs, 2 * state.life);
  };
  auto end = std::ranges::partition(candidates, is_idle).begin();
  if (has_too_many_locations()) {
    std::ranges::sort(end, candidates.end(), {}, [&](LocationId location) {
      return std::pair(states_[location].last_used, location);
    });
    end = std::max(end, candidates.begin() + (std::ssize(candidates) / 2));
    new_locations_ = 0;
  }
  candidates.erase(end, candidates.end());
  return candidates;
}

}  // namespace weft::policy
