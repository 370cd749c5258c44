#include "events/sampler.hpp"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <utility>

#include "target/signal_context.hpp"
#include "weft/collector.hpp"

namespace weft::events {
namespace {

using Kind = support::Activity::Kind;

/// The kernel rounds this up to its own tick.
constexpr timespec period = {.tv_sec = 0, .tv_nsec = 1'000'000};
constexpr timespec at_next_tick = {.tv_sec = 0, .tv_nsec = 1000};
constexpr std::int64_t microseconds_between_writes = 50'000;

std::int64_t cpu_microseconds() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return (now.tv_sec * 1'000'000) + (now.tv_nsec / 1000);
}

}  // namespace

void Sampler::join_thread() {
  if (is_refused_) {
    return;
  }
  is_collecting_ = &is_collecting;
  // The time since the last sample carries over, or a guest that runs in short turns would get
  // none.
  const std::int64_t shift = cpu_microseconds() - left_at_.value_or(0);
  accounted_until_ += shift;
  flushed_at_ += shift;
  struct sigaction action{};
  sigaction(SIGPROF, nullptr, &action);
  const bool is_free = action.sa_handler == SIG_DFL || action.sa_sigaction == &on_signal;
  action.sa_sigaction = &on_signal;
  action.sa_flags = SA_SIGINFO | SA_RESTART;

  // A clock of CPU time does not tick while the guest waits, so no system call is cut short.
  sigevent event{};
  event.sigev_notify = SIGEV_THREAD_ID;
  event.sigev_signo = SIGPROF;
  event.sigev_value.sival_ptr = this;
  event._sigev_un._tid = gettid();
  timer_t timer{};
  if (!is_free || timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &timer) != 0) {
    support::warn("the log gets no samples", "SIGPROF is not to be had");
    is_refused_ = true;
    return;
  }
  timer_ = timer;
  sigaction(SIGPROF, &action, nullptr);
  const itimerspec ticks{period, left_at_ ? at_next_tick : period};
  timer_settime(timer, 0, &ticks, nullptr);
}

Sampler::~Sampler() {
  const Pause pause(*this);
  stop();
}

void Sampler::leave_thread() {
  if (timer_) {
    const auto ticks = support::BlockedSignals::only({SIGPROF});
    timer_delete(*std::exchange(timer_, std::nullopt));
    ticks.discard_pending();  // One may outlive its timer, and it points to this object.
    left_at_ = cpu_microseconds();
  }
}

void Sampler::stop() {
  leave_thread();
  flush();
}

void Sampler::give_up_signal() {
  struct sigaction action{};
  sigaction(SIGPROF, nullptr, &action);
  if (action.sa_sigaction == &on_signal) {
    std::signal(SIGPROF, SIG_DFL);
  }
}

void Sampler::add_code(std::uint32_t unit, ir::Word address, const backend::Listing& listing) {
  // Freed code may have lain here.
  code_.erase(code_.lower_bound(address), code_.lower_bound(address + listing.size));
  Code& code = code_[address] = {unit, listing.size, {}};
  for (const backend::Listing::Instruction& start : listing.starts) {
    code.lines.emplace_back(start.offset, start.line);
  }
}

void Sampler::on_signal(int /*number*/, siginfo_t* info, void* registers) {
  if (info->si_code == SI_TIMER) {
    const int error = errno;
    static_cast<Sampler*>(info->si_value.sival_ptr)->take(target::program_counter(registers));
    errno = error;
  }
}

void Sampler::take(ir::Word program_counter) {
  const std::int64_t now = cpu_microseconds();
  const std::int64_t elapsed = now - std::exchange(accounted_until_, now);
  if (pauses_ != 0) {
    unaccounted_ += elapsed;
    return;
  }
  if (unaccounted_ != 0) {
    pending_.push_back({std::exchange(unaccounted_, 0), {"log"}});
  }
  pending_.push_back({elapsed, occupation_at(program_counter)});
  const bool has_room_for_a_tick = pending_.size() + 2 <= most_pending_samples;
  if (now - flushed_at_ >= microseconds_between_writes || !has_room_for_a_tick) {
    flushed_at_ = now;
    flush();
  }
}

Sampler::Occupation Sampler::occupation_at(ir::Word program_counter) const {
  if (const auto after = code_.upper_bound(program_counter); after != code_.begin()) {
    const auto& [address, code] = *std::prev(after);
    if (program_counter - address < code.size) {
      const auto offset = static_cast<std::uint32_t>(program_counter - address);
      const auto next = std::ranges::upper_bound(code.lines, offset, {},
                                                 [](const auto& each) { return each.first; });
      return {"compiled",
              {{"unit", code.unit}, {"line", std::prev(next)->second}, {"offset", offset}}};
    }
  }
  if (is_collecting_->load(std::memory_order_relaxed)) {
    return {"collector"};
  }
  const support::Activity activity = activity_.get();
  const std::uint32_t subject = activity.subject;
  const std::uint32_t detail = activity.detail;
  switch (activity.kind) {
    case Kind::Interpreter: return {"interpreter", {{"anchor", subject}, {"stretch", detail}}};
    case Kind::Recorder: return {"tracer", {{"trace", subject}}};
    case Kind::Compiler: return {"compiler", {{"trace", subject}}};
    case Kind::Blackhole: return {"blackhole", {{"trace", subject}, {"exit", detail}}};
    case Kind::Call: return {"call", {{"unit", subject}, {"line", detail}}};
    case Kind::Log: return {"log"};
    case Kind::Runtime: break;
  }
  return {"runtime"};
}

void Sampler::flush() {
  if (pending_.empty()) {
    return;
  }
  record_.restart();
  record_.add("event", "samples").add_array("samples", [&] {
    for (const Sample& sample : pending_) {
      record_.push_object([&] {
        record_.add("us", sample.microseconds).add("in", sample.occupation.name);
        for (const auto& [key, number] : sample.occupation.details) {
          record_.add(key, number);
        }
      });
    }
  });
  file_.write(record_.add("time", file_.seconds()).finish());
  pending_.clear();
}

}  // namespace weft::events
