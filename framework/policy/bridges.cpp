#include "policy/bridges.hpp"

#include <utility>

#include "support/jit_section.hpp"

namespace weft::policy {

void Bridges::add(TraceProfile& trace) {
  if (trace.origin != nullptr && trace.origin->kind == GuardKind::Value &&
      !trace.serves_any_value && !trace.is_tracelet) {
    const std::pair value(trace.tree->location, trace.origin->last_value);
    trace.is_for_new_value = std::ranges::find(bridged_, value) == bridged_.end();
    bridged_.push_back(value);
  }
}

BridgeKind Bridges::count_failure(const TraceProfile& trace, GuardProfile& guard,
                                  std::uint64_t value) const {
  ++guard.failures;
  if (guard.kind == GuardKind::Final || guard.bridge != nullptr) {
    return BridgeKind::None;
  }
  const std::uint64_t threshold = guard.back_off.stretch(
      std::min(trace.tree->thresholds.bridge, threshold_of_tracelet(trace)), calendar_.era());
  const std::uint64_t heat = guard.heat.add(1, calendar_.era());
  const auto once_hot = [&](BridgeKind kind) {
    return heat >= threshold ? kind : BridgeKind::None;
  };
  if (guard.kind == GuardKind::Condition) {
    return once_hot(BridgeKind::Ordinary);
  }
  guard.repeats = std::exchange(guard.last_value, value) == value ? guard.repeats + 1 : 1;
  const std::uint32_t values_before = &guard == trace.guards.data() ? trace.values_before : 0;
  if (values_before + 1 >= parameters_.most_values) {
    const bool is_worth_more =
        has_lasting_value(guard) && values_before + 1 < 2 * parameters_.most_values;
    return once_hot(is_worth_more ? BridgeKind::Ordinary : BridgeKind::ForAnyValue);
  }
  if (guard.values.empty()) {
    const support::JitSection section;
    guard.values = FrequentValues(std::min(parameters_.most_values.value, largest_value_table));
  }
  // The failures of all values count, or a chain of n bridges would take n^2 times the threshold.
  if (std::uint64_t{guard.values.count(value)} * parameters_.common_value >= threshold) {
    return once_hot(BridgeKind::Ordinary);
  }
  // If no value has proved frequent after as many failures as two full chains take, none will.
  return heat > 2 * threshold * parameters_.most_values ? BridgeKind::ForAnyValue
                                                        : BridgeKind::None;
}

bool Bridges::take(const TraceProfile& trace, GuardProfile& guard) const {
  guard.values = {};
  guard.repeats = 0;
  guard.heat = {};
  return trace.is_tracelet || (!std::exchange(guard.is_ripe, false) &&
                               threshold_of_tracelet(trace) < trace.tree->thresholds.bridge);
}

/// Its path has had its share of the runs that made the root hot, so those count too. But a few
/// runs say little of that share.
std::uint64_t Bridges::runs_to_outgrow(const TraceProfile& tracelet) const {
  const Thresholds& thresholds = tracelet.tree->thresholds;
  const std::uint64_t whole = tracelet.origin->back_off.stretch(thresholds.bridge, calendar_.era());
  const std::uint64_t runs_of_root = tracelet.tree->root().runs + 1;
  return std::max(whole * runs_of_root / (runs_of_root + thresholds.loop),
                  std::min<std::uint64_t>(whole, parameters_.first_poll_interval));
}

}  // namespace weft::policy
