#include "policy/policy.hpp"

namespace weft::policy {

// ---- Locations and arrivals --------------------------------------------------------------------

void Policy::add_location(LocationId location, const Thresholds& thresholds) {
  forest_.add_location(location);
  hotness_.add_location(location, thresholds);
  joins_.add_location(location);
  inlining_.add_location(location);
  reviews_.add_location(location);
  ageing_.add_location(location);
  next_look_ = ageing_.has_too_many_locations() ? 0 : next_look_;
}

void Policy::forget_location(LocationId location) {
  assert(forest_.tree_at(location) == nullptr);
  add_location(location, hotness_.thresholds(location));
  ageing_.note_dead(location);
}

std::optional<std::uint8_t> Policy::count_ticks(LocationId location, Arrival arrival) {
  ageing_.note_used(location);
  const std::optional<std::uint8_t> ticks = hotness_.count_ticks(location, arrival);
  return !ticks && is_paused(1) ? hotness_.most_ticks(location) : ticks;
}

// ---- Guards and recordings ---------------------------------------------------------------------

/// A bridge does not ask the budget: by now its guard's failures have cost as much as it will.
BridgeKind Policy::count_failure(TraceProfile& trace, GuardProfile& guard, std::uint64_t value) {
  const BridgeKind kind = bridges_.count_failure(trace, guard, value);
  return is_paused(1) ? BridgeKind::None : kind;
}

Guide Policy::new_guide(TraceProfile& trace) {
  return {{parameters_, forest_, hotness_, joins_, inlining_, fields_}, trace, calendar_.epoch()};
}

Guide Policy::begin_root(TraceProfile& root) {
  const LocationId location = root.tree->location;
  root.tree->thresholds = hotness_.thresholds(location);
  root.tree->is_of_tracelets = root.is_tracelet = hotness_.take(location);
  forest_.set_being_recorded(root, true);
  return new_guide(root);
}

Guide Policy::begin_bridge(TraceProfile& bridge, BridgeKind kind) {
  bridge.is_for_lasting_value =
      kind == BridgeKind::Ordinary && bridges_.has_lasting_value(*bridge.origin);
  bridge.is_tracelet = bridges_.take(*bridge.parent, *bridge.origin);
  bridge.serves_any_value = kind == BridgeKind::ForAnyValue;
  if (bridge.serves_any_value && !bridge.is_tracelet) {
    bridge.compromises.values.emplace(std::min(parameters_.few_values.value, largest_value_table));
  }
  return new_guide(bridge);
}

void Policy::end_recording(const Guide& guide, Nanoseconds measured) {
  const TraceProfile& trace = guide.trace();
  budget_.of(trace).pay_for_recording(trace.recorded, measured);
  if (trace.origin == nullptr) {
    forest_.set_being_recorded(trace, false);
  }
}

void Policy::abandon(const Guide& guide, Abandonment why) {
  joins_.remove_copies(guide.trace());
  if (why == Abandonment::Failed) {
    back_off(guide.trace());
  }
}

/// Makes the next recording from the trace's start wait longer.
void Policy::back_off(const TraceProfile& trace) {
  if (trace.origin != nullptr) {
    bridges_.back_off(*trace.origin);
  } else {
    hotness_.back_off(trace.tree->location);
  }
}

// ---- Code --------------------------------------------------------------------------------------

void Policy::add_trace(TraceProfile& trace) {
  forest_.add(trace);
  trace.next_poll = trace.poll_interval =
      trace.is_tracelet
          ? std::clamp<std::uint64_t>(runs_to_outgrow(trace), 1, parameters_.first_poll_interval)
          : regions_.poll_interval();
  bridges_.add(trace);
  hotness_.add_trace(trace);
  if (trace.origin != nullptr) {
    reviews_.note_new_shape(*trace.tree);
  } else {
    samples_.add_tree(*trace.tree);
    reviews_.add_tree(*trace.tree);
  }
  ageing_.add(trace);
  calendar_.count_new_operations(trace.operations /
                                 (trace.is_tracelet ? parameters_.tracelet_discount.value : 1));
  next_look_ = 0;  // The cache may be full now.
}

bool Policy::has_paid_off(const TraceProfile& trace) const {
  return trace.runs * parameters_.saving_of_tracelet / 1000 >= parameters_.price_of_recording;
}

void Policy::remove_trace(TraceProfile& trace, Removal why) {
  const bool is_premature = why == Removal::Invalidated ? !has_paid_off(trace)
                            : why == Removal::CacheFull ? trace.age.last_used == calendar_.epoch()
                                                        : false;
  if (is_premature) {
    back_off(trace);
  } else if (why == Removal::Invalidated && trace.origin == nullptr) {
    hotness_.forgive(trace.tree->location);
  } else if (why == Removal::Stale && trace.origin == nullptr &&
             joins_.is_loop(trace.tree->location)) {
    hotness_.ripen(trace.tree->location);  // Or one of its joins may be first, and split the loop.
  }
  for (const TraceProfile* removed : forest_.remove(trace)) {
    joins_.remove_copies(*removed);
    hotness_.remove_trace(*removed);
  }
  samples_.restart(*trace.tree);
  reviews_.note_new_shape(*trace.tree);
}

void Policy::note_refusal(unsigned tier) {
  Pause& pause = pauses_.at(tier - 1);
  pause.ends =
      calendar_.epoch() + pause.back_off.stretch(parameters_.refusal_epochs, calendar_.era());
  pause.back_off.fail(parameters_.most_doublings, calendar_.era());
  pause.back_off.hold_until(pause.ends / parameters_.memory_epochs);
}

void Policy::note_compile_error(TraceProfile& trace, unsigned tier) {
  if (tier == 1) {
    back_off(trace);
  } else {
    regions_.back_off(trace);
  }
}

std::uint64_t Policy::runs_to_outgrow(const TraceProfile& tracelet) const {
  const LocationId location = tracelet.tree->location;
  if (tracelet.parent == nullptr) {
    return hotness_.runs_to_outgrow(location, joins_.is_loop(location));
  }
  return bridges_.runs_to_outgrow(tracelet);
}

/// Its polls come ever less often, but not too late for its threshold.
PollOrder Policy::count_poll_of_tracelet(TraceProfile& tracelet) {
  const std::uint32_t runs = tracelet.poll_interval;
  if (!tracelet.counts_runs()) {
    tracelet.next_poll = UINT64_MAX;  // Only the log wants its count.
    return PollOrder::None;
  }
  budget_.tracelets.earn(std::uint64_t{runs} * tracelet.recorded);
  const std::uint64_t heat = tracelet.heat.add(runs, calendar_.epoch());
  const std::uint64_t enough = runs_to_outgrow(tracelet);
  tracelet.poll_interval =
      std::min<std::uint64_t>({2 * runs, parameters_.longest_poll_interval.value,
                               heat < enough ? std::max(enough - heat, enough / 8) : UINT32_MAX});
  tracelet.next_poll = tracelet.runs + tracelet.poll_interval;
  if (heat < enough || is_paused(1)) {
    return PollOrder::None;
  }
  if (!budget_.traces.is_in_credit()) {
    tracelet.heat = {};  // So the hottest asks most often, and a loop more often than its callees.
    return PollOrder::None;
  }
  if (tracelet.parent != nullptr) {
    tracelet.origin->is_ripe = true;
  } else {
    hotness_.ripen(tracelet.tree->location);
  }
  return PollOrder::Trace;
}

PollOrder Policy::count_poll(TraceProfile& trace, bool is_tier2_idle) {
  calendar_.add_work(Nanoseconds{trace.poll_interval} *
                     (1 + (2 * trace.operations / parameters_.tier1_speed)));
  if (trace.is_tracelet) {
    return count_poll_of_tracelet(trace);
  }
  trace.next_poll = trace.runs + trace.poll_interval;
  budget_.traces.earn_from(trace);
  // The runs of a sample say nothing of whether tier 2 has done too little.
  if (!trace.tree->sampling.is_set_aside && regions_.count_poll(trace) && is_tier2_idle &&
      !is_paused(2)) {
    return PollOrder::Optimize;
  }
  return samples_.is_complete(trace) ? PollOrder::Review : PollOrder::None;
}

RegionPlan Policy::plan_region(TraceProfile& hot) {
  has_loaded_llvm_ = true;
  next_look_ = 0;
  return regions_.plan(hot);
}

void Policy::count_checkpoints() {
  calendar_.add_work(Nanoseconds{parameters_.checkpoint_interval} *
                     parameters_.price_of_checkpoint);
}

// ---- Chores ------------------------------------------------------------------------------------

bool Policy::look_for_chores(std::size_t operations) {
  next_look_ = calendar_.work() + parameters_.chore_interval;
  calendar_.now();
  return calendar_.is_epoch_over() || (has_loaded_llvm_ && samples_.are_due()) ||
         operations > parameters_.cache_limit || ageing_.has_too_many_locations();
}

Chores Policy::plan_chores(std::size_t operations) {
  Chores chores;
  const bool begins_epoch = calendar_.is_epoch_over();
  if (begins_epoch) {
    const Epoch era = calendar_.era();
    calendar_.begin_epoch();
    if (calendar_.era() != era) {
      fields_.begin_era();
    }
    chores.cold = ageing_.find_cold_traces();
  }
  if (chores.cold.empty()) {
    chores.evicted = ageing_.choose_evictions(operations);
  } else {
    next_look_ = 0;  // To see whether that has made enough room.
  }
  if (begins_epoch || ageing_.has_too_many_locations()) {
    chores.idle = ageing_.find_idle_locations();
  }
  // Each epoch has a sample, since only that shows which tier 2 code is in use.
  if (begins_epoch || samples_.are_due()) {
    chores.sampled = samples_.begin();
  }
  return chores;
}

}  // namespace weft::policy
