// Decides when a guard that fails gets a bridge.
//
// A promote is a chain: the bridge of its guard begins with a guard on the next value, and so on.
// Only a frequent value gets a bridge. When the chain is full, or no value is frequent, the last
// bridge serves any value, and treats it as a variable.
#pragma once

#include <boost/circular_buffer.hpp>

#include "policy/profile.hpp"

namespace weft::policy {

enum class BridgeKind : std::uint8_t { None, Ordinary, ForAnyValue };

class Bridges {
 public:
  Bridges(const Parameters& parameters, const Calendar& calendar)
      : parameters_(parameters), calendar_(calendar) {}

  /// Readies the guards of a new trace for counting.
  void add(TraceProfile& trace);

  /// Counts a failure of a guard of `trace`. `value` is what a promote has found.
  BridgeKind count_failure(const TraceProfile& trace, GuardProfile& guard,
                           std::uint64_t value) const;
  /// Whether a guard has waited so long for its bridge that the budget no longer counts.
  [[nodiscard]] bool is_overdue(const TraceProfile& trace, const GuardProfile& guard) const;

  /// Sets a guard's heat to zero, since a recording has taken it up, and returns what it was.
  std::uint64_t cool(GuardProfile& guard) const;
  /// Gives that heat back, after a recording that failed only for lack of budget.
  void reheat(GuardProfile& guard, std::uint64_t heat) const {
    guard.heat.set(heat, calendar_.era());
  }
  void back_off(GuardProfile& guard) const {
    guard.back_off.fail(parameters_.most_doublings, calendar_.era());
  }

 private:
  const Parameters& parameters_;
  const Calendar& calendar_;
  /// The values that have lately got bridges, with the locations of their trees.
  boost::circular_buffer<std::pair<LocationId, std::uint64_t>> bridged_{256};
};

}  // namespace weft::policy
