// A trace that is being recorded.
//
// The engine owns it, not the native frame that drives it, because that frame may never go on: a
// call that is being recorded may leave by longjmp, or wait for ever in a fiber. The engine cannot
// tell that from a call that is merely long, and need not. When too many recordings wait, it drops
// one, and a driver that comes back to find its recording gone goes on as the blackhole.
#pragma once

#include <chrono>
#include <optional>

#include "recorder/recorder.hpp"

namespace weft::runtime {

struct Recording {
  using Clock = std::chrono::steady_clock;

  Recording(std::shared_ptr<code::Trace> its_trace, policy::Guide its_guide,
            blackhole::Machine& machine, recorder::TraceBuilder::Settings settings)
      : trace(std::move(its_trace)),
        parent(trace->parent != nullptr ? trace->parent->owner->shared_from_this() : nullptr),
        guide(std::move(its_guide)),
        builder(*trace, machine, settings) {}

  /// How long it has taken, without the calls that were not traced, whose time is the guest's own.
  [[nodiscard]] std::chrono::nanoseconds duration() const {
    return waiting_since.value_or(Clock::now()) - start;
  }
  [[nodiscard]] double seconds() const { return std::chrono::duration<double>(duration()).count(); }
  void begin_waiting() { waiting_since = Clock::now(); }
  void end_waiting() { start += Clock::now() - *std::exchange(waiting_since, std::nullopt); }

  std::shared_ptr<code::Trace> trace;
  /// A bridge keeps the owner of its exit, which may be discarded meanwhile.
  std::shared_ptr<code::Trace> parent;
  policy::Guide guide;
  recorder::TraceBuilder builder;
  std::optional<recorder::Recorder> recorder;
  /// For a bridge that serves any value of a promote: which of its parameters that value is.
  std::optional<std::size_t> variable_parameter;
  Clock::time_point start = Clock::now();
  std::optional<Clock::time_point> waiting_since;
};

}  // namespace weft::runtime
