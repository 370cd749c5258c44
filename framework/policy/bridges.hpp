// Decides when a guard that fails gets a bridge.
//
// A promote is a chain: the bridge of its guard begins with a guard on the next value, and so on.
// Only a frequent value gets a bridge. When the chain is full, or no value is frequent, the last
// bridge serves any value, and treats it as a variable. Values that come in long runs may fill a
// chain twice as long, since a loop tests such a value only once.
#pragma once

#include <boost/circular_buffer.hpp>

#include "policy/profile.hpp"

namespace weft::policy {

enum class BridgeKind : std::uint8_t { None, Ordinary, ForAnyValue };

class Bridges {
 public:
  Bridges(const Parameters& parameters, const Calendar& calendar)
      : parameters_(parameters), calendar_(calendar) {}

  void add(TraceProfile& trace);

  /// Counts a failure of a guard of `trace`. `value` is what a promote has found.
  BridgeKind count_failure(const TraceProfile& trace, GuardProfile& guard,
                           std::uint64_t value) const;

  /// A recording takes the guard up. Returns whether that is to be a tracelet.
  bool take(const TraceProfile& trace, GuardProfile& guard) const;
  /// The runs after which the guard's tracelet gives way to a trace.
  [[nodiscard]] std::uint64_t runs_to_outgrow(const TraceProfile& tracelet) const;
  /// Whether the value at which the guard fails seems to change seldom.
  [[nodiscard]] bool has_lasting_value(const GuardProfile& guard) const {
    return guard.repeats >= parameters_.lasting_value;
  }
  void back_off(GuardProfile& guard) const {
    guard.back_off.fail(parameters_.most_doublings, calendar_.era());
  }

 private:
  [[nodiscard]] std::uint32_t threshold_of_tracelet(const TraceProfile& trace) const {
    return std::max(trace.tree->thresholds.tracelet / parameters_.exit_weight, 1U);
  }

  const Parameters& parameters_;
  const Calendar& calendar_;
  /// The values that have lately got bridges, with the locations of their trees.
  boost::circular_buffer<std::pair<LocationId, std::uint64_t>> bridged_{256};
};

}  // namespace weft::policy
