// The policy makes every decision of the JIT, and no verdict of it is for good.
//
// The mechanisms report events here, and get orders back. The policy sees no trace and no machine
// code, only numbers: locations, profiles, and a clock. So a script of events can test it alone.
// This class passes each event on to the parts that have a stake in it:
//
//   Hotness   when a location is traced      Budget    whether the JIT can afford to
//   Bridges   when a guard gets a bridge     Guide     where a trace ends (with Joins), what it
//   Regions   what tier 2 compiles                     inlines (Inlining) and folds (Fields)
//   Samples   which paths are in use         Reviews   when a tree is traced anew
//   Ageing    what is dropped                Forest    which trees exist
//
// docs/architecture.md draws the life of a loop among them.
#pragma once

#include "policy/ageing.hpp"
#include "policy/bridges.hpp"
#include "policy/guide.hpp"
#include "policy/regions.hpp"
#include "policy/reviews.hpp"

namespace weft::policy {

/// Why a trace is thrown away.
enum class Removal : std::uint8_t {
  Invalidated,  ///< Something that it had folded has changed.
  Outgrown,     ///< It is a tracelet, and is to give way to a trace.
  Stale,        ///< The program no longer does what it was made for.
  Cold,
  CacheFull,
  Dead,     ///< The language has said that its guest code has died.
  Refused,  ///< It could not be given machine code.
};

/// Why a recording has come to nothing.
enum class Abandonment : std::uint8_t {
  Failed,
  Superseded,  ///< Another recording from the same start has ended first.
};

enum class PollOrder : std::uint8_t { None, Trace, Optimize, Review };

struct Chores {
  std::vector<TraceId> cold;
  std::vector<TraceId> evicted;
  std::vector<LocationId> idle;  ///< To be dropped, unless code refers to them.
  std::vector<TraceId> sampled;  ///< Roots whose trees are to run in tier 1 until their review.
};

class Policy {
 public:
  Policy(const Parameters& parameters, const Clock& clock)
      : parameters_(parameters), calendar_(parameters, clock) {}
  Policy(const Policy&) = delete;
  Policy& operator=(const Policy&) = delete;
  ~Policy() = default;

  [[nodiscard]] const Parameters& parameters() const { return parameters_; }

  // ---- Locations ----

  /// `thresholds` must outlast the policy.
  void add_location(LocationId location, const Thresholds& thresholds);
  void remove_location(LocationId location) { ageing_.remove_location(location); }
  /// Its guest code has died, and its tree has been removed. Other code may get the same greens.
  void forget_location(LocationId location);

  // ---- Arrivals ----

  /// As `Hotness::count_ticks`.
  std::optional<std::uint8_t> count_ticks(LocationId location, Arrival arrival);
  /// The interpreter has called compiled code, or compiled code the interpreter.
  void count_crossing() { calendar_.add_work(parameters_.price_of_crossing); }

  // ---- Guards ----

  /// Call for every guard that fails into the blackhole.
  void count_exit() { calendar_.add_work(parameters_.price_of_exit); }
  /// Call too if its trace has not been removed. `value` is what a promote has found.
  /// Returns the bridge that it has earned.
  BridgeKind count_failure(TraceProfile& trace, GuardProfile& guard, std::uint64_t value);

  // ---- Recordings ----

  /// Each of these takes a profile that has its place in a tree, but not yet its guards.
  Guide begin_root(TraceProfile& root);
  Guide begin_bridge(TraceProfile& bridge, BridgeKind kind);
  /// Call for each recording, and then `abandon` or `add_trace`.
  void end_recording(const Guide& guide, Nanoseconds measured);
  void abandon(const Guide& guide, Abandonment why);
  /// Whether a recording has waited in a call for so long that the call will hardly return.
  [[nodiscard]] bool has_waited_too_long(const Guide& guide) const {
    return calendar_.epoch() - guide.began() > parameters_.memory_epochs;
  }

  // ---- Code ----

  void add_trace(TraceProfile& trace);
  /// Its bridges go with it.
  void remove_trace(TraceProfile& trace, Removal why);
  void count_write(FieldId field, Fields::Cost cost) { fields_.count_write(field, cost); }
  /// The system has denied tier 1 or tier 2 something that it needs.
  void note_refusal(unsigned tier);
  /// Call too if the cause may lie in the trace, which was the first of its unit.
  void note_compile_error(TraceProfile& trace, unsigned tier);

  /// A trace's tier 1 code has come to its `next_poll`.
  PollOrder count_poll(TraceProfile& trace, bool is_tier2_idle);
  bool count_detour(DecayingCount& taken) const { return regions_.count_detour(taken); }
  RegionPlan plan_region(TraceProfile& hot);
  ReviewOutcome review(TreeProfile& tree) { return reviews_.review(tree); }
  /// Tier 2 code has passed `checkpoint_interval` more checkpoints.
  void count_checkpoints();

  // ---- Chores ----

  /// Cheap enough to ask at every visit to the run time. Takes the operations in the cache.
  bool has_chores(std::size_t operations) {
    return calendar_.work() >= next_look_ && look_for_chores(operations);
  }
  Chores plan_chores(std::size_t operations);

  // ---- For reports ----

  [[nodiscard]] std::uint64_t heat(LocationId location) const { return hotness_.heat(location); }
  [[nodiscard]] bool has_code(LocationId location) const { return forest_.has_code(location); }
  [[nodiscard]] Nanoseconds held_back() const { return budget_.tracelets.held_back(); }

 private:
  struct Pause {
    Epoch ends = 0;
    BackOff back_off;
  };

  [[nodiscard]] bool is_paused(unsigned tier) const {
    return calendar_.epoch() < pauses_.at(tier - 1).ends;
  }
  Guide new_guide(TraceProfile& trace);
  PollOrder count_poll_of_tracelet(TraceProfile& tracelet);
  [[nodiscard]] std::uint64_t runs_to_outgrow(const TraceProfile& tracelet) const;
  void back_off(const TraceProfile& trace);
  [[nodiscard]] bool has_paid_off(const TraceProfile& trace) const;
  bool look_for_chores(std::size_t operations);

  const Parameters& parameters_;
  Calendar calendar_;
  Forest forest_;
  Budget budget_{parameters_, calendar_};
  Hotness hotness_{parameters_, calendar_, budget_};
  Bridges bridges_{parameters_, calendar_};
  Joins joins_;
  Inlining inlining_{parameters_, calendar_};
  Fields fields_{parameters_, calendar_};
  Regions regions_{parameters_, calendar_, forest_, joins_};
  Samples samples_{parameters_, calendar_, forest_};
  Reviews reviews_{parameters_, calendar_, forest_, samples_, joins_, inlining_, fields_};
  Ageing ageing_{parameters_, calendar_, forest_};
  std::array<Pause, 2> pauses_;  // By tier.
  Nanoseconds next_look_ = 0;    // The work at which the clock is next read, for the chores.
  bool has_loaded_llvm_ = false;
};

}  // namespace weft::policy
