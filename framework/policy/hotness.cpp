#include "policy/hotness.hpp"

#include <utility>

namespace weft::policy {

/// Returns how many more arrivals it takes to make the location hot.
std::uint64_t Hotness::count(LocationId location, Arrival arrival, std::uint32_t times) {
  constexpr std::uint64_t never = UINT64_MAX;
  State& state = states_[location];
  const Epoch epoch = calendar_.epoch();
  calendar_.add_work(Nanoseconds{parameters_.price_of_arrival} * times);
  if (const TreeProfile* tree = forest_.tree_at(location)) {
    state.waited.add(tree->entry.is_resting ? times : 0, epoch);
    return never;
  }
  if (budget_.is_waiting(times)) {
    // Only a loop may jump the queue, or a function would go before the loop that would inline it.
    state.waited.add(arrival == Arrival::BackEdge ? times : 0, epoch);
    return is_overdue(location) ? 0 : never;
  }

  const Thresholds& all = *state.thresholds;
  const std::uint64_t threshold =
      state.back_off.stretch(arrival == Arrival::Call       ? all.function
                             : arrival == Arrival::BackEdge ? all.loop
                                                            : all.bridge,
                             calendar_.era());
  arrivals_ += times;
  state.warm_since = state.heat.at(epoch) == 0 ? arrivals_ : state.warm_since;
  const std::uint64_t heat = state.heat.add(times, epoch);
  if (heat < threshold) {
    return threshold - heat;
  }
  if (arrivals_ - state.warm_since > parameters_.rare_location * heat) {
    state.heat = {};
    return threshold;
  }
  return budget_.grant(Budget::Purpose::Root) != 0 ? 0 : 1;
}

std::optional<std::uint8_t> Hotness::count_ticks(LocationId location, Arrival arrival) {
  std::uint8_t& ticks = states_[location].ticks;
  const std::uint64_t wanted = count(location, arrival, ticks + 1);
  ticks = wanted == 0 ? 0 : std::min<std::uint64_t>(wanted - 1, most_ticks(location));
  return wanted == 0 ? std::nullopt : std::optional(ticks);
}

// Each report costs as much as several guest calls, so they should be few. But locations share
// counters, those of calls and of back edges too, so none may outlast the lowest threshold.
std::uint8_t Hotness::most_ticks(LocationId location) const {
  const Thresholds& all = thresholds(location);
  return std::min<std::uint32_t>({all.loop, all.function, UINT8_MAX});
}

bool Hotness::is_overdue(LocationId location) const {
  const State& state = states_[location];
  const std::uint64_t wait = std::uint64_t{parameters_.overdue_root} * state.thresholds->loop;
  return state.waited.at(calendar_.epoch()) >= state.back_off.stretch(wait, calendar_.era());
}

std::size_t Hotness::grant(LocationId location, Budget::Purpose purpose) {
  if (is_overdue(location)) {
    states_[location].waited = {};
    return SIZE_MAX;
  }
  return budget_.grant(purpose);
}

std::uint64_t Hotness::cool(LocationId location) {
  return std::exchange(states_[location].heat, {}).at(calendar_.epoch());
}

void Hotness::judge_entry(const TraceProfile& trace) const {
  const std::size_t before = trace.origin != nullptr ? trace.origin->recorded : 0;
  TreeProfile::Entry& entry = trace.tree->entry;
  entry.is_large |= trace.calls_portal || before + trace.recorded >= parameters_.fewest_to_enter;
  entry.goes_on |= trace.next != 0;
}

/// A small tree is worth entering for the sake of what it leads to, unless that is as small and
/// ends, like a coroutine that goes round its loop once and yields.
bool Hotness::is_worth_entering(const TreeProfile& tree) const {
  const auto leads_to_more = [&](const TraceProfile* trace) {
    const TreeProfile* next = forest_.tree_at(trace->next);
    return trace->next != 0 && (next == nullptr || next->entry.is_large || next->entry.goes_on);
  };
  return tree.entry.is_large || std::ranges::any_of(tree.traces, leads_to_more);
}

}  // namespace weft::policy
