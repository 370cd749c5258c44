// Tells the world what the JIT has done: as statistics, in the log, and to perf and gdb.
#pragma once

#include <optional>
#include <span>

#include "code/cache.hpp"
#include "events/log.hpp"
#include "support/guest_state.hpp"
#include "weft/runtime.hpp"

namespace weft::events {

class Journal final : public code::CacheListener {
 public:
  /// Throws OptionError if a file cannot be written. `activity` must lie near `context`, since
  /// compiled code reaches the one from the other.
  Journal(const options::Options& options, const ir::Context& context,
          support::CurrentActivity& activity, code::Locations& locations);

  // Call these three while the guest's positions are alive: they run the driver's printer.
  /// Native code goes on from this location.
  void interprets_from(const code::Location& location) {
    if (log_) {
      // With `sync` each round of a loop comes here, and its cost must not pass for the run time's.
      activity_.begin({support::Activity::Kind::Log});
      const support::SavedGuestState guest_state;
      log_->reached(location);
      log_->sampler().note_report(location.serial);
    }
    activity_.begin({support::Activity::Kind::Interpreter, ++stretches_, location.serial});
  }
  void begins(code::Trace& trace);
  void recorded(code::Trace& trace, const ir::Trace& raw, double seconds);

  void aborted(const code::Trace& trace, recorder::Abort abort, const ir::Trace& raw,
               double seconds);

  void invalidated(const invalidation::Cause& cause, const invalidation::Dependents& dependents);
  /// The log samples only the thread that is in the runtime.
  void join_thread() {
    if (log_) {
      log_->sampler().join_thread();
    }
  }
  void leave_thread() {
    if (log_) {
      log_->sampler().leave_thread();
    }
  }
  /// Ends the log, and prints the statistics if they are wanted.
  void finish(std::span<const code::Trace* const> live, const policy::Policy& policy);

  void compiles(code::TraceId trace) override {
    activity_.begin({support::Activity::Kind::Compiler, 0, trace});
  }
  void introduce(code::Unit& unit) override;
  void compiled(const code::Unit& unit) override;
  void discarded(const code::Trace& trace, policy::Removal why) override;
  void freed(std::size_t units) override { statistics.freed_units += units; }

  /// `statistics`, with the figures that the policy keeps.
  [[nodiscard]] Statistics all_statistics(const policy::Policy& policy) const;

  /// Null without a log.
  [[nodiscard]] recorder::GuestStacks* guest_stacks() { return log_ ? &log_->stacks : nullptr; }

  Statistics statistics;
  // The jitcode instructions that have been run, for the summary.
  std::uint64_t recorder_steps = 0;
  std::uint64_t blackhole_steps = 0;

 private:
  [[nodiscard]] bool names_code() const { return log_ || options_.perf_map || options_.gdb; }
  /// A number that soon changes if the guest is still running.
  [[nodiscard]] std::uint64_t progress() const {
    return statistics.entries + statistics.exits + stretches_;
  }
  void print_summary() const;

  const options::Options& options_;
  support::CurrentActivity& activity_;
  std::int32_t activity_offset_;
  std::unique_ptr<Log> log_;
  std::optional<LogFile> perf_map_;
  std::uint32_t last_unit_id_ = 0;
  std::uint16_t stretches_ = 0;  // Tells one stretch of interpreting from the next.
  std::uint64_t progress_at_discard_ = 0;
  std::uint64_t discards_since_progress_ = 0;
};

}  // namespace weft::events
