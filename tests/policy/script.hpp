// Plays the engine's part for the policy: reports the events that a test scripts, and carries out
// the orders that come back, on traces that are nothing but profiles.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <set>

#include "policy/policy.hpp"

namespace weft::policy {

inline constexpr Nanoseconds millisecond = 1'000'000;

class ScriptedClock final : public Clock {
 public:
  [[nodiscard]] Nanoseconds now(Nanoseconds /*work*/) const override { return time; }
  [[nodiscard]] Nanoseconds duration(Nanoseconds /*price*/, Nanoseconds measured) const override {
    return measured;
  }

  Nanoseconds time = 0;
};

/// Round thresholds, with no budget and no tracelets, which have tests of their own.
Parameters unlimited();

/// What a scripted recording comes to.
struct Shape {
  std::vector<GuardKind> guards = {GuardKind::Condition};
  std::uint32_t operations = 20;
  std::optional<LocationId> next = std::nullopt;  ///< By default it loops.
  std::function<void(Guide&)> while_recording = nullptr;
  Nanoseconds recording_time = 0;
};

class Script {
 public:
  explicit Script(const Parameters& its_parameters = unlimited()) : parameters(its_parameters) {}

  LocationId new_location();

  /// Returns whether the location is hot.
  bool arrive(LocationId location, Arrival arrival);
  /// Arrives until the location is hot, and returns how often. Gives up, with 0, after `most`.
  std::uint64_t arrivals_until_hot(LocationId location, Arrival arrival = Arrival::BackEdge,
                                   std::uint64_t most = 1'000'000);
  /// Fails a guard until it earns a bridge, with the values that `value_of` gives for 0, 1, 2...
  std::pair<std::uint64_t, BridgeKind> failures_until_bridge(
      TraceProfile& trace, const std::function<std::uint64_t(std::uint64_t)>& value_of = nullptr);

  TraceProfile& record_root(LocationId location, const Shape& shape = {});
  /// Likewise, once it has got hot by such arrivals.
  TraceProfile& record_hot(LocationId location, Arrival arrival, const Shape& shape = {});
  /// From the parent's first guard that has no bridge.
  TraceProfile& record_bridge(TraceProfile& parent, const Shape& shape = {},
                              BridgeKind kind = BridgeKind::Ordinary);
  void abort_root(LocationId location);
  void remove(TraceProfile& trace, Removal why);

  /// For so long, runs the paths to the ends of these traces in turn, one every 10 ns. Tier 2 code
  /// does not count, and passes a checkpoint on each path. Stops if their tree is removed.
  void run(const std::vector<TraceProfile*>& ends, Nanoseconds time,
           const std::function<void()>& at_each_run = nullptr);
  /// Interprets something else for so long.
  void wait(Nanoseconds time);

  [[nodiscard]] std::optional<Removal> removal_of(const TraceProfile& trace) const;
  [[nodiscard]] bool exists(LocationId location) const { return !dropped_.contains(location); }

  Parameters parameters;
  ScriptedClock clock;
  Policy policy{parameters, clock};
  std::vector<RegionPlan> regions;
  std::vector<FieldId> watched;
  std::uint64_t counted_runs = 0;  ///< Those of roots in tier 1.

 private:
  TraceProfile& finish(Guide guide, const Shape& shape);
  void run_once(TraceProfile& end);
  void poll(TraceProfile& trace);
  void do_chores();
  void remove_all(const std::vector<TraceId>& traces, Removal why);

  Thresholds thresholds_ = Thresholds::of(parameters);
  LocationId last_location_ = 0;
  LocationId elsewhere_ = new_location();
  std::deque<TreeProfile> trees_;
  std::deque<TraceProfile> traces_;  // By their ids.
  std::map<TraceId, Removal> removals_;
  std::map<LocationId, std::uint8_t> ticks_;
  std::set<LocationId> dropped_;
  std::size_t operations_ = 0;
  std::uint64_t checkpoints_ = 0;
};

}  // namespace weft::policy
