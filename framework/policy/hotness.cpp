#include "policy/hotness.hpp"

#include <utility>

namespace weft::policy {
namespace {

std::uint32_t threshold_of_trace(const Thresholds& all, Arrival arrival) {
  return arrival == Arrival::Call       ? all.function
         : arrival == Arrival::BackEdge ? all.loop
                                        : all.bridge;
}

bool begins_as_tracelet(const Thresholds& all, Arrival arrival) {
  return all.tracelet < threshold_of_trace(all, arrival);
}

}  // namespace

std::optional<std::uint8_t> Hotness::count_ticks(LocationId location, Arrival arrival) {
  State& state = states_[location];
  const std::uint32_t arrivals = std::exchange(state.ticks, 0) + 1;
  calendar_.add_work(Nanoseconds{parameters_.price_of_arrival} * arrivals);
  state.arrival = arrival;
  const Thresholds& all = *state.thresholds;
  const std::uint64_t threshold = state.back_off.stretch(
      std::min(all.tracelet, threshold_of_trace(all, arrival)), calendar_.era());
  arrivals_ += arrivals;
  // Nothing says over what time the arrivals of a first report came, so its share starts after it.
  const bool is_first = state.heat.at(calendar_.epoch()) == 0;
  state.warm_since = is_first ? arrivals_ : state.warm_since;
  state.arrivals_since = is_first ? 0 : state.arrivals_since + arrivals;
  std::uint64_t heat = state.heat.add(arrivals, calendar_.epoch());
  if (heat >= threshold &&
      arrivals_ - state.warm_since > parameters_.rare_location * state.arrivals_since) {
    state.heat = {};
    heat = 0;
  }
  Account& account = begins_as_tracelet(all, arrival) ? budget_.tracelets : budget_.traces;
  if (state.is_ripe || (heat >= threshold && account.is_in_credit())) {
    return std::nullopt;
  }
  const std::uint64_t wanted = heat < threshold ? threshold - heat : threshold;
  return state.ticks = std::min<std::uint64_t>(wanted - 1, most_ticks(location));
}

// Each report costs as much as several guest calls, so they should be few. But locations share
// counters, and so do the kinds of arrival, so none may outlast the lowest threshold.
std::uint8_t Hotness::most_ticks(LocationId location) const {
  const Thresholds& all = thresholds(location);
  return std::min<std::uint32_t>({all.loop, all.function, all.bridge, all.tracelet, UINT8_MAX});
}

bool Hotness::take(LocationId location) {
  cool(location);
  State& state = states_[location];
  return !std::exchange(state.is_ripe, false) &&
         begins_as_tracelet(*state.thresholds, state.arrival);
}

void Hotness::add_trace(const TraceProfile& trace) {
  if (!trace.is_tracelet && trace.next != 0) {
    ++states_[trace.next].incoming;
  }
}

/// The count is zero if the location's guest code has died since.
void Hotness::remove_trace(const TraceProfile& trace) {
  if (!trace.is_tracelet && trace.next != 0 && states_[trace.next].incoming != 0) {
    --states_[trace.next].incoming;
  }
}

std::uint64_t Hotness::runs_to_outgrow(LocationId location, bool is_loop) const {
  const State& state = states_[location];
  const Arrival arrival = is_loop || state.arrival == Arrival::BackEdge ? Arrival::BackEdge
                          : state.incoming != 0                         ? Arrival::FromCompiledCode
                                                                        : Arrival::Call;
  return state.back_off.stretch(threshold_of_trace(*state.thresholds, arrival), calendar_.era());
}

}  // namespace weft::policy
