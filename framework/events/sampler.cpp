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
constexpr std::int64_t microseconds_between_writes = 50'000;
constexpr std::size_t room_for_a_sample = 512;

std::int64_t cpu_microseconds() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return (now.tv_sec * 1'000'000) + (now.tv_nsec / 1000);
}

}  // namespace

Sampler::Sampler(const support::CurrentActivity& activity, LogFile& file)
    : activity_(activity), file_(file), is_collecting_(is_collecting) {
  accounted_until_ = flushed_at_ = cpu_microseconds();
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
    return;
  }
  timer_ = timer;
  sigaction(SIGPROF, &action, nullptr);
  const itimerspec ticks{period, period};
  timer_settime(timer, 0, &ticks, nullptr);
}

Sampler::~Sampler() {
  const Pause pause(*this);
  stop();
}

void Sampler::stop() {
  if (timer_) {
    const auto ticks = support::BlockedSignals::only({SIGPROF});
    timer_delete(*std::exchange(timer_, std::nullopt));
    ticks.discard_pending();  // One may outlive its timer, and it points to this object.
    flush();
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
  const fmt::appender out(pending_);
  if (unaccounted_ != 0) {
    fmt::format_to(out, R"(,{{"us":{},"in":"log"}})", std::exchange(unaccounted_, 0));
  }
  fmt::format_to(out, R"(,{{"us":{},"in":)", elapsed);
  describe(program_counter);
  pending_.push_back('}');
  if (now - flushed_at_ >= microseconds_between_writes ||
      pending_.size() + room_for_a_sample > pending_.capacity()) {
    flushed_at_ = now;
    flush();
  }
}

void Sampler::describe(ir::Word program_counter) {
  const fmt::appender out(pending_);
  if (const auto after = code_.upper_bound(program_counter); after != code_.begin()) {
    const auto& [address, code] = *std::prev(after);
    if (const ir::Word offset = program_counter - address; offset < code.size) {
      const auto next = std::ranges::upper_bound(code.lines, offset, {},
                                                 [](const auto& each) { return each.first; });
      fmt::format_to(out, R"("compiled","unit":{},"line":{},"offset":{})", code.unit,
                     std::prev(next)->second, offset);
      return;
    }
  }
  if (is_collecting_.load(std::memory_order_relaxed)) {
    fmt::format_to(out, R"("collector")");
    return;
  }
  const support::Activity activity = activity_.get();
  const std::uint32_t subject = activity.subject;
  const std::uint32_t detail = activity.detail;
  switch (activity.kind) {
    case Kind::Interpreter:
      fmt::format_to(out, R"("interpreter","anchor":{},"stretch":{})", subject, detail);
      break;
    case Kind::Runtime: fmt::format_to(out, R"("runtime")"); break;
    case Kind::Recorder: fmt::format_to(out, R"("tracer","trace":{})", subject); break;
    case Kind::Compiler: fmt::format_to(out, R"("compiler","trace":{})", subject); break;
    case Kind::Blackhole:
      fmt::format_to(out, R"("blackhole","trace":{},"exit":{})", subject, detail);
      break;
    case Kind::Call: fmt::format_to(out, R"("call","unit":{},"line":{})", subject, detail); break;
    case Kind::Log: fmt::format_to(out, R"("log")"); break;
  }
}

void Sampler::flush() {
  if (pending_.size() == 0) {
    return;
  }
  fmt::basic_memory_buffer<char, sizeof(pending_) + room_for_a_sample> record;
  const auto microseconds = static_cast<std::int64_t>(file_.seconds() * 1e6);
  fmt::format_to(fmt::appender(record), R"({{"event":"samples","samples":[{}],"time":{}.{:06}}}{})",
                 std::string_view(pending_.data() + 1, pending_.size() - 1),
                 microseconds / 1'000'000, microseconds % 1'000'000, '\n');
  file_.write({record.data(), record.size()});
  pending_.clear();
}

}  // namespace weft::events
