// Decides when a location is traced, and whether the interpreter enters its code.
//
// The interpreter counts down a byte of its own, and reports only when that runs out. A location's
// heat is the sum of those reports, halved with each epoch. A recording that fails, or whose code
// dies before it has paid for itself, doubles the threshold for a while.
#pragma once

#include <utility>

#include "policy/budget.hpp"
#include "policy/forest.hpp"

namespace weft::policy {

/// How execution came to a location. Each kind has its threshold.
enum class Arrival : std::uint8_t { Call, BackEdge, FromCompiledCode };

class Hotness {
 public:
  Hotness(const Parameters& parameters, Calendar& calendar, Budget& budget, const Forest& forest)
      : parameters_(parameters), calendar_(calendar), budget_(budget), forest_(forest) {}

  void add_location(LocationId location, const Thresholds& thresholds) {
    states_.reset(location, {.thresholds = &thresholds});
  }
  [[nodiscard]] const Thresholds& thresholds(LocationId location) const {
    return *states_[location].thresholds;
  }
  [[nodiscard]] std::uint64_t heat(LocationId location) const {
    return states_[location].heat.at(calendar_.epoch());
  }

  /// Counts an arrival that the run time has seen itself. Returns whether to record from here.
  bool count_arrival(LocationId location, Arrival arrival) {
    return count(location, arrival, 1) == 0;
  }
  /// The interpreter's counter has run out. Returns its next value, or nothing to record from here.
  std::optional<std::uint8_t> count_ticks(LocationId location, Arrival arrival);
  /// The most arrivals that the interpreter's counter may let pass unreported.
  [[nodiscard]] std::uint8_t most_ticks(LocationId location) const;

  /// Returns how many operations a recording may take, or zero if it must wait for the budget.
  std::size_t grant(LocationId location, Budget::Purpose purpose);
  /// Sets a location's heat to zero, since a recording has taken it up, and returns what it was.
  std::uint64_t cool(LocationId location);
  /// Gives that heat back, after a recording that failed only for lack of budget.
  void reheat(LocationId location, std::uint64_t heat) {
    states_[location].heat.set(heat, calendar_.epoch());
  }
  void back_off(LocationId location) {
    states_[location].back_off.fail(parameters_.most_doublings, calendar_.era());
  }
  void forgive(LocationId location) { states_[location].back_off = {}; }

  /// Notes whether a new trace makes its tree worth entering.
  void judge_entry(const TraceProfile& trace) const;
  [[nodiscard]] bool is_worth_entering(const TreeProfile& tree) const;
  /// Keeps the run time out of a tree until the budget can pay for its next bridge. Without that
  /// bridge it may be slower than the interpreter.
  void rest(TreeProfile& tree) {
    if (!std::exchange(tree.entry.is_resting, true)) {
      states_[tree.location].waited = {};
    }
  }
  bool is_resting(TreeProfile& tree) {
    if (tree.entry.is_resting) [[unlikely]] {
      tree.entry.is_resting =
          !is_overdue(tree.location) && budget_.grant(Budget::Purpose::Bridge) == 0;
    }
    return tree.entry.is_resting;
  }
  /// Whether the budget has held a location back for so long that it has paid for one recording.
  [[nodiscard]] bool is_overdue(LocationId location) const;

 private:
  struct State {
    const Thresholds* thresholds = nullptr;
    DecayingCount heat = {};
    DecayingCount waited = {};     ///< Arrivals while the budget held it back.
    std::uint64_t warm_since = 0;  ///< The arrivals at all locations, when its heat began.
    BackOff back_off = {};
    std::uint8_t ticks = 0;  ///< What the interpreter's counter was last set to.
  };

  std::uint64_t count(LocationId location, Arrival arrival, std::uint32_t times);

  const Parameters& parameters_;
  Calendar& calendar_;
  Budget& budget_;
  const Forest& forest_;
  ByLocation<State> states_;
  std::uint64_t arrivals_ = 0;  // At all locations.
};

}  // namespace weft::policy
