// A trace that is being recorded.
//
// The engine owns it, not the native frame that drives it, because that frame may never go on: a
// call that is being recorded may leave by longjmp, or wait for ever in a fiber. The engine cannot
// tell that from a call that is merely long, and need not. When too many recordings wait, it drops
// one, and a driver that comes back to find its recording gone goes on as the blackhole.
#pragma once

#include <chrono>
#include <optional>

#include "runtime/fragment.hpp"
#include "tracer/tracer.hpp"

namespace weft::runtime {

struct Recording {
  using Clock = std::chrono::steady_clock;

  Recording(tracer::Machine& machine, tracer::Recorder::Settings settings)
      : recorder(machine, settings) {}

  /// Without the time of the calls that were not traced, which is the guest's own.
  [[nodiscard]] double seconds() const {
    return std::chrono::duration<double>(waiting_since.value_or(Clock::now()) - start).count();
  }
  void begin_waiting() { waiting_since = Clock::now(); }
  void end_waiting() { start += Clock::now() - *std::exchange(waiting_since, std::nullopt); }

  std::shared_ptr<Fragment> fragment = std::make_shared<Fragment>();
  std::shared_ptr<Fragment> parent;  ///< Of a bridge. It owns the exit, and may be thrown away.
  tracer::Recorder recorder;
  std::optional<tracer::Tracer> tracer;
  std::uint64_t heat = 0;  ///< What its anchor or exit had gathered.
  Clock::time_point start = Clock::now();
  std::optional<Clock::time_point> waiting_since;
};

}  // namespace weft::runtime
