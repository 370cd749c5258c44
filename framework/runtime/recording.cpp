// The engine's side of tracing: sets the recorder to work, and deals with what comes of it.
#include "runtime/recording.hpp"

#include <alloca.h>

#include "ir/verifier.hpp"
#include "runtime/engine.hpp"
#include "support/jit_section.hpp"

namespace weft::runtime {
namespace {

using policy::Abandonment;
using recorder::Abort;
using recorder::AbortReason;

void show_to_policy(void* observer, ir::Word value) {
  static_cast<policy::DistinctValues*>(observer)->see(value);
}

}  // namespace

bool Engine::may_record() const {
  const bool is_past_last = options_.last_trace != 0 && last_trace_id_ >= options_.last_trace;
  return !is_past_last && !is_shut_down_;
}

[[gnu::noinline]] Engine::RecordingId Engine::begin_root(Location& location, Machine& machine) {
  const support::JitSection section;
  if (!cache_.has_memory_to_record()) {
    return no_recording;
  }
  make_way_for_recording(location);
  const auto trace = std::make_shared<code::Trace>(++last_trace_id_, location);
  new_recording(trace, policy_.begin_root(trace->profile), machine).builder.begin_root(location);
  return trace->id();
}

[[gnu::noinline]] Engine::RecordingId Engine::begin_bridge(code::Exit& exit, Machine& machine,
                                                           policy::BridgeKind kind) {
  const support::JitSection section;
  if (!cache_.has_memory_to_record()) {
    return no_recording;
  }
  make_way_for_recording(exit);
  const auto trace = std::make_shared<code::Trace>(++last_trace_id_, exit);
  Recording& recording = new_recording(trace, policy_.begin_bridge(trace->profile, kind), machine);
  const ir::Snapshot snapshot = recording.builder.begin_bridge(exit);
  const auto inherit = [&](ir::Value value) { objects_.add_user_of(value, trace); };
  std::ranges::for_each(snapshot.values, inherit);
  for (const ir::Operation& deferred : snapshot.deferred) {
    std::ranges::for_each(deferred.arguments, inherit);
  }
  if (kind == policy::BridgeKind::ForAnyValue) {
    const ir::Value promoted = recording.builder.value(exit.resume.promoted);
    recording.recorder->leave_variable(promoted);
    const std::vector<ir::Value>& parameters = recording.builder.raw.blocks[0].parameters;
    if (const auto found = std::ranges::find(parameters, promoted);
        found != parameters.end() && trace->profile.compromises.values) {
      recording.variable_parameter = found - parameters.begin();
    }
  }
  return trace->id();
}

/// A recorded call may run for long, and may be recursive. So a location or an exit that is being
/// recorded can get hot again further in; the first recording to end wins. If too many wait, one
/// from the same start is dropped, since it would lose anyway, or else the oldest.
void Engine::make_way_for_recording(const ir::Link& start) {
  if (recordings_.size() < options_.parameters.most_waiting_recordings) {
    return;
  }
  const auto rank = [&](const std::unique_ptr<Recording>& each) {
    return std::pair(!each->waiting_since, &each->trace->link() != &start);
  };
  Recording& dropped = **std::ranges::min_element(recordings_, {}, rank);
  if (dropped.waiting_since) {
    end_recording(dropped, Abort{AbortReason::NoReturn, dropped.builder.origin().source});
  }
}

/// Only a recording that waits in a call can be ended from outside.
void Engine::abandon_recordings(AbortReason reason,
                                const std::function<bool(const Recording&)>& is_chosen) {
  for (std::size_t index = recordings_.size(); index-- > 0;) {
    if (Recording& each = *recordings_[index]; each.waiting_since && is_chosen(each)) {
      end_recording(each, Abort{reason, each.builder.origin().source});
    }
  }
}

Recording& Engine::new_recording(std::shared_ptr<code::Trace> trace, policy::Guide guide,
                                 Machine& machine) {
  const recorder::TraceBuilder::Settings settings{
      .passes = options_.passes,
      .exact_snapshots = options_.fail_guards != 0,
      .keeps_raw = options_.verify || !options_.log.empty()};
  Recording& recording = *recordings_.emplace_back(
      std::make_unique<Recording>(std::move(trace), std::move(guide), machine, settings));
  Interpreter& interpreter = interpreter_for(*recording.trace);
  journal_.begins(*recording.trace);
  recording.builder.guest_stacks = journal_.guest_stacks();
  recording.recorder.emplace(machine, recording.builder,
                             recorder::Assignment{.trace = recording.trace,
                                                  .guide = recording.guide,
                                                  .program = interpreter.program,
                                                  .primitives = interpreter.primitives,
                                                  .frozen = frozen_,
                                                  .objects = objects_,
                                                  .checker = options_.check ? &checker_ : nullptr,
                                                  .raise = raise_});
  return recording;
}

Recording* Engine::find_recording(RecordingId id) const {
  const auto found =
      std::ranges::find(recordings_, id, [](const auto& each) { return each->trace->id(); });
  return found != recordings_.end() ? found->get() : nullptr;
}

/// Drives the machine, as the recorder until the recording ends or is dropped, and then as the
/// blackhole. The machine's locals lie in this frame.
[[gnu::noinline]] Engine::Stop Engine::record(RecordingId id, Machine& machine) {
  using Pause = recorder::Recorder::Pause;
  while (Recording* recording = find_recording(id)) {
    Pause pause = Pause::Done;
    {
      support::JitSection section;
      if (recording->waiting_since) {
        recording->end_waiting();
      }
      do {
        pause = recording->recorder->advance(section.guest_state());
        if (pause == Pause::ForLocal) {
          machine.supply_local(alloca(machine.missing_local_bytes()));
        } else if (pause == Pause::ForShortCall) {
          note_use_of_thread(*recording->trace, machine);
          section.guest_state().lend_to([&] { machine.step(); });
        }
      } while (pause == Pause::ForLocal || pause == Pause::ForShortCall);
      if (pause == Pause::Done) {
        end_recording(*recording, recording->recorder->abort());
      }
    }
    if (pause == Pause::ForCall) {
      note_use_of_thread(*recording->trace, machine);
      recording->begin_waiting();
      machine.step();
    }
  }
  return machine.run();
}

/// The trace that another recording from the same start has made meanwhile, if any.
code::Trace* Engine::rival_of(const code::Trace& trace) const {
  return trace.parent != nullptr ? trace.parent->bridge.get()
                                 : cache_.root_at(*trace.tree->location);
}

[[gnu::noinline]] void Engine::end_recording(Recording& recording, std::optional<Abort> abort) {
  const support::JitSection section;
  code::Trace& trace = *recording.trace;
  trace.is_being_recorded = false;
  trace.profile.recorded = recording.builder.recorded();
  journal_.recorder_steps += recording.recorder->steps();
  const code::Trace* rival = rival_of(trace);
  const bool is_superseded =
      rival != nullptr && (trace.profile.is_tracelet || !rival->profile.is_tracelet);
  if (const auto why = is_superseded ? Abandonment::Superseded : compile(recording, abort)) {
    policy_.abandon(recording.guide, *why);
  }
  policy_.end_recording(recording.guide, recording.duration().count());
  std::erase_if(recordings_, [&](const auto& each) { return each.get() == &recording; });
}

/// Puts a recorded trace into the cache, or returns why not.
std::optional<Abandonment> Engine::compile(Recording& recording, std::optional<Abort> abort) {
  code::Trace& trace = *recording.trace;
  recorder::TraceBuilder& builder = recording.builder;
  if (!abort && (trace.invalidated || (recording.parent && recording.parent->invalidated))) {
    abort = {AbortReason::Invalidated, builder.origin().source};
  }
  std::optional<ir::Trace> body = abort ? std::nullopt : builder.take_optimized();
  if (!abort && !body) {
    abort = {AbortReason::TooManyValues, builder.origin().source};
  }
  if (!body) {
    journal_.aborted(trace, *abort, builder.raw, recording.seconds());
    return Abandonment::Failed;
  }
  trace.adopt(std::move(*body));
  if (recording.variable_parameter) {
    trace.probes.push_back(
        {.value = trace.body.blocks[0].parameters.at(*recording.variable_parameter),
         .see = &show_to_policy,
         .observer = &*trace.profile.compromises.values});
  }
  journal_.recorded(trace, builder.raw, recording.seconds());
  try {
    if (options_.verify) {
      ir::verify(builder.raw);
    }
  } catch (const ir::InvalidTrace& error) {
    cache_.report_refusal(backend::Tier::Quick, error.what());
    return Abandonment::Failed;
  }
  if (code::Trace* tracelet = rival_of(trace)) {
    cache_.discard(*tracelet, policy::Removal::Outgrown);
  }
  cache_.add(recording.trace);
  return std::nullopt;
}

}  // namespace weft::runtime
