// The engine's side of tracing: sets the tracer to work, and deals with what comes of it.
#include "runtime/recording.hpp"

#include <alloca.h>

#include "ir/verifier.hpp"
#include "runtime/branchy_callees.hpp"
#include "runtime/engine.hpp"
#include "support/signals.hpp"

namespace weft::runtime {
namespace {

using tracer::AbortReason;
using tracer::Machine;
using tracer::Recorder;

/// A recorded call may run for long, and may be recursive. So an anchor or exit that is being
/// recorded can get hot again further in; the first recording to end wins.
constexpr std::size_t most_waiting_recordings = 8;

}  // namespace

bool Engine::may_record() const {
  const bool is_past_last = options_.last_trace != 0 && last_fragment_id_ >= options_.last_trace;
  return !is_past_last && !cache_.has_given_up() && !is_shut_down_;
}

Recording& Engine::new_recording(Machine& machine, const ir::Link& start) {
  if (recordings_.size() >= most_waiting_recordings) {
    drop_waiting_recording(start);
  }
  Recording& recording = *recordings_.emplace_back(std::make_unique<Recording>(
      machine, Recorder::Settings{.passes = options_.passes,
                                  .exact_snapshots = options_.fail_guards != 0,
                                  .keeps_raw = options_.verify || !options_.log.empty()}));
  recording.fragment->id = ++last_fragment_id_;
  return recording;
}

/// One from the same start would lose to the new one anyway. Otherwise the oldest goes.
void Engine::drop_waiting_recording(const ir::Link& start) {
  const auto rank = [&](const std::unique_ptr<Recording>& each) {
    return std::pair(!each->waiting_since, &each->fragment->link() != &start);
  };
  Recording& dropped = **std::ranges::min_element(recordings_, {}, rank);
  if (dropped.waiting_since) {
    end_recording(dropped, tracer::Abort{AbortReason::NoReturn, dropped.recorder.origin().source});
  }
}

Recording* Engine::find_recording(RecordingId id) const {
  const auto found =
      std::ranges::find(recordings_, id, [](const auto& each) { return each->fragment->id; });
  return found != recordings_.end() ? found->get() : nullptr;
}

[[gnu::noinline]] Engine::RecordingId Engine::begin_root(Anchor& anchor, Machine& machine) {
  const auto signals = support::BlockedSignals::interruptions();
  const support::SavedGuestState guest_state;
  Recording& recording = new_recording(machine, anchor);
  recording.fragment->tree = std::make_shared<Tree>(Tree{anchor});
  recording.heat = std::exchange(anchor.heat, 0);
  anchor.has_trace = true;
  recording.recorder.begin_root(anchor);
  start_tracer(recording, machine, budget_.grant(Budget::Purpose::Root));
  return recording.fragment->id;
}

Engine::RecordingId Engine::begin_bridge(Exit& exit, Machine& machine, bool for_any_value) {
  if (!may_record() || anchors_.is_full()) {
    return no_recording;
  }
  // Without its bridge the tree may be slower than the interpreter, so native code stays out of it.
  // If the guard goes on failing all the same, waiting costs more than the bridge.
  const std::size_t affordable =
      policy_.is_overdue(exit) ? SIZE_MAX : budget_.grant(Budget::Purpose::Bridge);
  if (affordable == 0) {
    exit.owner->tree->anchor.is_resting = true;
    return no_recording;
  }
  const auto signals = support::BlockedSignals::interruptions();
  if (!cache_.admits_more()) {
    return no_recording;
  }
  Recording& recording = new_recording(machine, exit);
  const std::shared_ptr<Fragment>& fragment = recording.fragment;
  recording.parent = exit.owner->shared_from_this();
  recording.heat = std::exchange(exit.heat, 0);
  fragment->tree = exit.owner->tree;
  fragment->parent = &exit;
  fragment->serves_any_value = for_any_value;
  exit.frequent_values.clear();
  const auto share = [&](ir::Value value) { objects_.share(value, fragment); };
  std::ranges::for_each(exit.recovery.snapshot.values, share);
  for (const ir::Operation& deferred : exit.recovery.snapshot.deferred) {
    std::ranges::for_each(deferred.arguments, share);
  }
  recording.recorder.begin_bridge(exit.recovery.inputs, exit.recovery.snapshot);
  start_tracer(recording, machine, affordable);
  if (for_any_value) {
    recording.tracer->leave_variable(recording.recorder.value(exit.resume.promoted));
  }
  return fragment->id;
}

void Engine::start_tracer(Recording& recording, Machine& machine, std::size_t affordable) {
  Fragment& fragment = *recording.fragment;
  const Anchor& home = fragment.tree->anchor;
  Interpreter& interpreter = interpreters_.try_emplace(home.image, *home.image).first->second;
  journal_.begins(fragment);
  recording.recorder.guest_stacks = journal_.guest_stacks();
  recording.tracer.emplace(machine, recording.recorder,
                           tracer::Assignment{.id = fragment.id,
                                              .is_bridge = fragment.parent != nullptr,
                                              .dependent = recording.fragment,
                                              .program = interpreter.program,
                                              .primitives = interpreter.primitives,
                                              .frozen = frozen_,
                                              .objects = objects_,
                                              .checker = options_.check ? &checker_ : nullptr,
                                              .raise = raise_,
                                              .limit = policy_.thresholds(home).trace_limit,
                                              .affordable = affordable});
}

/// Drives the machine, as the tracer until the recording ends or is dropped, and then as the
/// blackhole. The machine's locals lie in this frame.
[[gnu::noinline]] Engine::Stop Engine::record(RecordingId id, Machine& machine) {
  using Pause = tracer::Tracer::Pause;
  while (Recording* recording = find_recording(id)) {
    if (recording->waiting_since) {
      recording->end_waiting();
    }
    switch (recording->tracer->advance()) {
      case Pause::ForLocal: machine.supply_local(alloca(machine.missing_local_bytes())); break;
      case Pause::ForCall:
        recording->begin_waiting();
        machine.step();
        break;
      case Pause::Done: end_recording(*recording, recording->tracer->abort()); break;
    }
  }
  return machine.run();
}

[[gnu::noinline]] void Engine::end_recording(Recording& recording,
                                             std::optional<tracer::Abort> abort) {
  const auto signals = support::BlockedSignals::interruptions();
  const support::SavedGuestState guest_state;
  Fragment& fragment = *recording.fragment;
  Anchor& home = fragment.tree->anchor;
  const bool is_root = fragment.parent == nullptr;
  fragment.is_being_recorded = false;
  fragment.recorded = recording.recorder.recorded();
  if (is_root ? cache_.root_at(home) == nullptr : fragment.parent->bridge == nullptr) {
    compile_or_back_off(recording, abort);
  }
  if (is_root) {
    home.has_trace = cache_.root_at(home) != nullptr;
  }
  std::erase_if(recordings_, [&](const auto& each) { return each.get() == &recording; });
}

void Engine::compile_or_back_off(Recording& recording, std::optional<tracer::Abort> abort) {
  const std::shared_ptr<Fragment>& fragment = recording.fragment;
  Recorder& recorder = recording.recorder;
  Anchor& home = fragment->tree->anchor;
  Exit* const parent = fragment->parent;
  const auto give_up = [&](AbortReason reason) { abort = {reason, recorder.origin().source}; };
  if (!abort && (fragment->invalidated || (parent != nullptr && parent->owner->invalidated))) {
    give_up(AbortReason::Invalidated);
  }
  if (!abort && !fragment->adopt(recorder.take_optimized(), std::move(recorder.resume_points))) {
    give_up(AbortReason::TooManyValues);
  }
  if (abort) {
    budget_.pay_for_recording(fragment->recorded, recording.seconds());
    journal_.aborted(*fragment, *abort, recorder.raw, recording.seconds());
    if (abort->reason == AbortReason::OverBudget) {
      budget_.note_cut(recorder.recorded());
      (parent != nullptr ? parent->heat : home.heat) = recording.heat;
    } else if (abort->reason == AbortReason::Invalidated) {
      Policy::back_off_after_invalidation(*fragment);
    } else {
      Policy::back_off_after_abort(*fragment);
    }
    return;
  }

  journal_.recorded(*fragment, recorder.raw, recording.seconds());
  try {
    if (options_.verify) {
      ir::verify(recorder.raw);
    }
  } catch (const ir::InvalidTrace& error) {
    cache_.give_up(error.what());
    return;
  }
  if (parent != nullptr) {
    ++fragment->tree->bridges;
    blame_for_bridge(*fragment, anchors_);
  }
  home.is_worth_entering = home.is_worth_entering || policy_.is_worth_entering(*fragment);
  cache_.add(fragment);
  budget_.pay_for_recording(fragment->recorded, recording.seconds());
}

}  // namespace weft::runtime
