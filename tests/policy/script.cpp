#include "script.hpp"

#include <stdexcept>

namespace weft::policy {

Parameters unlimited() {
  Parameters parameters;
  parameters.budget.value = 100;
  parameters.tracelet_threshold.value = 1'000'000;
  parameters.threshold.value = 1000;
  parameters.function_threshold.value = 1500;
  parameters.bridge_threshold.value = 100;
  parameters.epoch_operations.value = 7000;
  parameters.least_time_for_llvm.value = 1;
  parameters.price_of_region.value = 1;
  return parameters;
}

LocationId Script::new_location() {
  policy.add_location(++last_location_, thresholds_);
  return last_location_;
}

bool Script::arrive(LocationId location, Arrival arrival) {
  std::uint8_t& ticks = ticks_[location];
  if (ticks != 0) {
    --ticks;
    return false;
  }
  const std::optional<std::uint8_t> wait = policy.count_ticks(location, arrival);
  ticks = wait.value_or(0);
  return !wait;
}

std::uint64_t Script::arrivals_until_hot(LocationId location, Arrival arrival, std::uint64_t most) {
  for (std::uint64_t arrivals = 1; arrivals <= most; ++arrivals) {
    if (arrive(location, arrival)) {
      return arrivals;
    }
  }
  return 0;
}

std::pair<std::uint64_t, BridgeKind> Script::failures_until_bridge(
    TraceProfile& trace, const std::function<std::uint64_t(std::uint64_t)>& value_of) {
  for (std::uint64_t failures = 0; failures < 100'000; ++failures) {
    policy.count_exit();
    const BridgeKind kind =
        policy.count_failure(trace, trace.guards.front(), value_of ? value_of(failures) : 0);
    if (kind != BridgeKind::None) {
      return {failures + 1, kind};
    }
  }
  return {0, BridgeKind::None};
}

TraceProfile& Script::finish(Guide guide, const Shape& shape) {
  TraceProfile& trace = guide.trace();
  if (shape.while_recording) {
    shape.while_recording(guide);
  }
  guide.finish(shape.operations);
  for (const GuardKind kind : shape.guards) {
    trace.guards.push_back({.kind = kind});
  }
  trace.recorded = trace.operations = shape.operations;
  trace.next = shape.next.value_or(trace.tree->location);
  policy.add_trace(trace);
  policy.end_recording(guide, shape.recording_time);
  operations_ += trace.operations;
  do_chores();
  return trace;
}

TraceProfile& Script::record_root(LocationId location, const Shape& shape) {
  TraceProfile& root = traces_.emplace_back();
  root.id = traces_.size();
  root.tree = &trees_.emplace_back();
  root.tree->location = location;
  return finish(policy.begin_root(root), shape);
}

TraceProfile& Script::record_hot(LocationId location, Arrival arrival, const Shape& shape) {
  if (arrivals_until_hot(location, arrival) == 0) {
    throw std::logic_error("the location does not get hot");
  }
  return record_root(location, shape);
}

TraceProfile& Script::record_bridge(TraceProfile& parent, const Shape& shape, BridgeKind kind) {
  TraceProfile& bridge = traces_.emplace_back();
  bridge.id = traces_.size();
  bridge.tree = parent.tree;
  bridge.parent = &parent;
  bridge.origin = &*std::ranges::find(parent.guards, nullptr, &GuardProfile::bridge);
  bridge.values_before = parent.values_before + 1;
  return finish(policy.begin_bridge(bridge, kind), shape);
}

void Script::abort_root(LocationId location) {
  TreeProfile tree{.location = location};
  TraceProfile root{.tree = &tree};
  const Guide guide = policy.begin_root(root);
  policy.abandon(guide, Abandonment::Failed);
  policy.end_recording(guide, 0);
}

void Script::remove(TraceProfile& trace, Removal why) {
  const std::vector<TraceProfile*> before = trace.tree->traces;
  policy.remove_trace(trace, why);
  for (const TraceProfile* each : before) {
    if (std::ranges::count(trace.tree->traces, each) == 0) {
      removals_[each->id] = why;
      operations_ -= each->operations;
    }
  }
}

void Script::remove_all(const std::vector<TraceId>& traces, Removal why) {
  for (const TraceId id : traces) {
    if (!removals_.contains(id)) {
      remove(traces_[id - 1], why);
    }
  }
}

std::optional<Removal> Script::removal_of(const TraceProfile& trace) const {
  const auto found = removals_.find(trace.id);
  return found != removals_.end() ? std::optional(found->second) : std::nullopt;
}

void Script::run(const std::vector<TraceProfile*>& ends, Nanoseconds time,
                 const std::function<void()>& at_each_run) {
  const Nanoseconds end = clock.time + time;
  for (std::size_t turn = 0; clock.time < end && !removal_of(*ends.front()); ++turn) {
    clock.time += 10;
    if (at_each_run) {
      at_each_run();
    }
    run_once(*ends[turn % ends.size()]);
  }
}

void Script::run_once(TraceProfile& end) {
  const auto is_counted = [](const TraceProfile& trace) {
    return trace.tiering.host == 0 || trace.tree->sampling.is_set_aside;
  };
  if (!is_counted(end)) {
    if (++checkpoints_ % parameters.checkpoint_interval == 0) {
      policy.count_checkpoints();
      do_chores();
    }
    return;
  }
  ++counted_runs;
  for (TraceProfile* trace = &end; trace != nullptr && is_counted(*trace); trace = trace->parent) {
    if (++trace->runs >= trace->next_poll && !removal_of(*trace)) {
      poll(*trace);
    }
  }
}

void Script::poll(TraceProfile& trace) {
  switch (policy.count_poll(trace, true)) {
    case PollOrder::None: break;
    case PollOrder::Trace: remove(trace, Removal::Outgrown); break;
    case PollOrder::Optimize:
      for (const RegionPlan::Member& member :
           regions.emplace_back(policy.plan_region(trace)).members) {
        Regions::note_compiled(*member.trace, regions.size(), trace);
        Regions::set_entry(*member.trace, member.is_entry || member.trace->tiering.is_entry);
      }
      break;
    case PollOrder::Review: {
      const ReviewOutcome outcome = policy.review(*trace.tree);
      watched = outcome.fields;
      remove_all(outcome.stale, Removal::Stale);
    }
  }
  do_chores();
}

void Script::wait(Nanoseconds time) {
  for (const Nanoseconds end = clock.time + time; clock.time < end;) {
    clock.time += 10 * millisecond;
    policy.count_checkpoints();
    policy.count_ticks(elsewhere_, Arrival::Call);
    do_chores();
  }
}

void Script::do_chores() {
  if (policy.has_chores(operations_)) {
    const Chores chores = policy.plan_chores(operations_);
    remove_all(chores.cold, Removal::Cold);
    remove_all(chores.evicted, Removal::CacheFull);
    for (const LocationId location : chores.idle) {
      if (location != elsewhere_) {
        policy.remove_location(location);
        dropped_.insert(location);
      }
    }
  }
}

}  // namespace weft::policy
