// Decides when a location is recorded, and whether as a tracelet or as a trace.
//
// The interpreter counts down a byte of its own, and reports only when that runs out. A location's
// heat is the sum of those reports, halved with each epoch. A warm location gets a tracelet, whose
// code counts on, and a hot one a trace. A recording that fails, or whose code dies before it has
// paid for itself, doubles both thresholds for a while.
#pragma once

#include <utility>

#include "policy/budget.hpp"
#include "policy/forest.hpp"

namespace weft::policy {

/// How execution came to a location. Each kind has its threshold.
enum class Arrival : std::uint8_t { Call, BackEdge, FromCompiledCode };

class Hotness {
 public:
  Hotness(const Parameters& parameters, Calendar& calendar, Budget& budget)
      : parameters_(parameters), calendar_(calendar), budget_(budget) {}

  void add_location(LocationId location, const Thresholds& thresholds) {
    states_.reset(location, {.thresholds = &thresholds});
  }
  [[nodiscard]] const Thresholds& thresholds(LocationId location) const {
    return *states_[location].thresholds;
  }
  [[nodiscard]] std::uint64_t heat(LocationId location) const {
    return states_[location].heat.at(calendar_.epoch());
  }

  /// The counter of a location without code has run out. Returns its next value, or nothing to
  /// record from here.
  std::optional<std::uint8_t> count_ticks(LocationId location, Arrival arrival);
  /// The most arrivals that a counter may let pass unreported.
  [[nodiscard]] std::uint8_t most_ticks(LocationId location) const;
  /// A recording takes the location up. Returns whether that is to be a tracelet.
  bool take(LocationId location);
  /// A recording has passed the location, and so has taken its heat away.
  void cool(LocationId location) { states_[location].heat = {}; }

  /// The runs after which the location's tracelet gives way to a trace.
  [[nodiscard]] std::uint64_t runs_to_outgrow(LocationId location, bool is_loop) const;
  /// It does so now, and the next arrival records the trace.
  void ripen(LocationId location) { states_[location].is_ripe = true; }
  /// While a trace leaves for a location, the code there is as hot as one of its bridges.
  void add_trace(const TraceProfile& trace);
  void remove_trace(const TraceProfile& trace);

  void back_off(LocationId location) {
    states_[location].back_off.fail(parameters_.most_doublings, calendar_.era());
  }
  void forgive(LocationId location) { states_[location].back_off = {}; }

 private:
  struct State {
    const Thresholds* thresholds = nullptr;
    DecayingCount heat = {};
    std::uint64_t warm_since = 0;      ///< The arrivals at all locations, when its heat began.
    std::uint64_t arrivals_since = 0;  ///< Its own.
    BackOff back_off = {};
    Arrival arrival = Arrival::Call;  ///< The last that was reported.
    std::uint8_t ticks = 0;           ///< What its counter was last set to.
    bool is_ripe = false;
    std::uint32_t incoming = 0;  ///< The traces that leave for it.
  };

  const Parameters& parameters_;
  Calendar& calendar_;
  Budget& budget_;
  ByLocation<State> states_;
  std::uint64_t arrivals_ = 0;  // At all locations without code.
};

}  // namespace weft::policy
