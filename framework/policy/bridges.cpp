#include "policy/bridges.hpp"

#include <utility>

namespace weft::policy {

void Bridges::add(TraceProfile& trace) {
  if (trace.origin != nullptr && trace.origin->kind == GuardKind::Value &&
      !trace.compromises.values) {
    const std::pair value(trace.tree->location, trace.origin->last_value);
    trace.is_for_new_value = std::ranges::find(bridged_, value) == bridged_.end();
    bridged_.push_back(value);
  }
  for (GuardProfile& guard : trace.guards) {
    if (guard.kind == GuardKind::Value) {
      guard.values = FrequentValues(std::min(parameters_.most_values.value, largest_value_table));
    }
  }
}

BridgeKind Bridges::count_failure(const TraceProfile& trace, GuardProfile& guard,
                                  std::uint64_t value) const {
  ++guard.failures;
  if (guard.kind == GuardKind::Final || guard.bridge != nullptr) {
    return BridgeKind::None;
  }
  ++trace.tree->exits;
  std::uint64_t threshold = guard.back_off.stretch(trace.tree->thresholds.bridge, calendar_.era());
  if (guard.failures * parameters_.common_path >= trace.runs) {
    // Rounded up, or a back-off would have no effect on a tiny threshold.
    threshold = (threshold + parameters_.common_path - 1) / parameters_.common_path;
  }
  const std::uint64_t heat = guard.heat.add(1, calendar_.era());
  const auto once_hot = [&](BridgeKind kind) {
    return heat >= threshold ? kind : BridgeKind::None;
  };
  if (guard.kind == GuardKind::Condition) {
    return once_hot(BridgeKind::Ordinary);
  }
  guard.last_value = value;
  const std::uint32_t values_before = &guard == trace.guards.data() ? trace.values_before : 0;
  if (values_before + 1 >= parameters_.most_values) {
    return once_hot(BridgeKind::ForAnyValue);
  }
  // The failures of all values count, or a chain of n bridges would take n^2 times the threshold.
  if (std::uint64_t{guard.values.count(value)} * parameters_.common_value >= threshold) {
    return once_hot(BridgeKind::Ordinary);
  }
  // If no value has proved frequent after as many failures as two full chains take, none will.
  return heat > 2 * threshold * parameters_.most_values ? BridgeKind::ForAnyValue
                                                        : BridgeKind::None;
}

bool Bridges::is_overdue(const TraceProfile& trace, const GuardProfile& guard) const {
  return guard.heat.at(calendar_.era()) >=
         std::uint64_t{parameters_.overdue_bridge} * trace.tree->thresholds.bridge;
}

std::uint64_t Bridges::cool(GuardProfile& guard) const {
  guard.values.clear();
  return std::exchange(guard.heat, {}).at(calendar_.era());
}

}  // namespace weft::policy
