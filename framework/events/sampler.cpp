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
    static_cast<Sampler*>(info->si_value.sival_ptr)->take(target::interrupted_frame(registers));
    errno = error;
  }
}

void Sampler::take(target::NativeFrame frame) {
  const std::int64_t now = cpu_microseconds();
  const std::int64_t elapsed = now - std::exchange(accounted_until_, now);
  if (pauses_ != 0) {
    unaccounted_ += elapsed;
    return;
  }
  if (unaccounted_ != 0) {
    pending_.push_back({std::exchange(unaccounted_, 0), {"log"}});
  }
  pending_.push_back({elapsed, occupation_at(frame)});
  pending_.back().time = file_.seconds();
  reports_at_last_sample_ = reports_;
  watched_memory.look_at_some();
  const bool has_room_for_a_tick = pending_.size() + 2 <= most_pending_samples;
  if (now - flushed_at_ >= microseconds_between_writes || !has_room_for_a_tick) {
    flushed_at_ = now;
    flush();
  }
}

std::optional<Sampler::CodeAddress> Sampler::in_code(ir::Word address) const {
  if (const auto after = code_.upper_bound(address); after != code_.begin()) {
    const auto& [start, code] = *std::prev(after);
    if (address - start < code.size) {
      const auto offset = static_cast<std::uint32_t>(address - start);
      const auto next = std::ranges::upper_bound(code.lines, offset, {},
                                                 [](const auto& each) { return each.first; });
      return CodeAddress{code.unit, std::prev(next)->second, offset};
    }
  }
  return std::nullopt;
}

/// When compiled code has returned to the interpreter, no location is known until the next report.
/// But if reports keep coming, then guest code is being interpreted, and the latest is a fair
/// guess.
Sampler::Occupation Sampler::interpreting(support::Activity activity,
                                          const NativeCode::Stack& stack) const {
  constexpr std::uint32_t fewest_steady_reports = 16;  // Such an interpreter makes hundreds a tick.
  if (activity.subject == 0 && reports_ - reports_at_last_sample_ >= fewest_steady_reports &&
      std::ranges::any_of(stack.functions, &NativeFunction::is_portal)) {
    return {"interpreter", {{"anchor", latest_reporter_}, {"stretch", reports_}}};
  }
  return {"interpreter",
          {{"anchor", activity.subject}, {"stretch", std::uint32_t{activity.detail}}}};
}

Sampler::Occupation Sampler::occupation_at(target::NativeFrame frame) {
  if (const std::optional<CodeAddress> at = in_code(frame.program_counter)) {
    return {"compiled", {{"unit", at->unit}, {"line", at->line}, {"offset", at->offset}}};
  }
  if (is_collecting_->load(std::memory_order_relaxed)) {
    return {"collector"};
  }
  const support::Activity activity = activity_.get();
  const std::uint32_t subject = activity.subject;
  const std::uint32_t detail = activity.detail;
  switch (activity.kind) {
    case Kind::Recorder: return {"tracer", {{"trace", subject}}};
    case Kind::Compiler: return {"compiler", {{"trace", subject}}};
    case Kind::Log: return {"log"};
    default: break;
  }
  const NativeCode::Stack stack = native_code.stack_of(frame);
  Occupation occupation{"runtime"};
  switch (activity.kind) {
    case Kind::Interpreter: occupation = interpreting(activity, stack); break;
    case Kind::Blackhole: occupation = {"blackhole", {{"trace", subject}, {"exit", detail}}}; break;
    case Kind::Call: occupation = {"call", {{"unit", subject}, {"line", detail}}}; break;
    default: break;
  }
  occupation.stack = stack.functions;
  if (const auto caller = in_code(stack.called_from); caller && activity.kind != Kind::Call) {
    occupation.details.emplace_back("unit", caller->unit);
    occupation.details.emplace_back("line", caller->line);
  }
  return occupation;
}

void Sampler::define(NativeFunction& function) {
  if (function.number != 0) {
    return;
  }
  const auto add_text = [&](std::string_view key, std::string_view text) {
    if (!text.empty() && text.size() <= longest_name && is_utf8(text)) {
      record_.add(key, text);
    }
  };
  function.number = ++defined_functions_;
  record_.restart();
  record_.add("event", "native").add("native", function.number);
  add_text("name", function.name);
  add_text("module", function.module);
  add_text("file", function.file);
  record_.add("line", function.line);
  record_.add("portal", function.is_portal).add("collector", function.collects);
  file_.write(record_.add("time", file_.seconds()).finish());
}

void Sampler::flush() {
  if (pending_.empty()) {
    return;
  }
  for (const Sample& sample : pending_) {
    std::ranges::for_each(sample.occupation.stack, [&](NativeFunction* each) { define(*each); });
  }
  record_.restart();
  record_.add("event", "samples").add_array("samples", [&] {
    for (const Sample& sample : pending_) {
      record_.push_object([&] {
        record_.add("us", sample.microseconds).add("in", sample.occupation.name);
        for (const auto& [key, number] : sample.occupation.details) {
          record_.add(key, number);
        }
        if (!sample.occupation.stack.empty()) {
          record_.add_array("stack", [&] {
            for (const NativeFunction* function : sample.occupation.stack) {
              record_.push(function->number);
            }
          });
        }
        if (sample.time != 0) {
          record_.add("time", sample.time);
        }
      });
    }
  });
  file_.write(record_.add("time", file_.seconds()).finish());
  pending_.clear();
}

}  // namespace weft::events
