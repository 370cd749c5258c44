// Tells the world what the JIT has done: as statistics, in the log, and to perf and gdb.
#pragma once

#include <optional>
#include <span>

#include "runtime/log.hpp"
#include "support/guest_state.hpp"
#include "support/stopwatch.hpp"
#include "weft/runtime.hpp"

namespace weft::runtime {

class Journal {
 public:
  /// Throws OptionError if a file cannot be written.
  Journal(const support::Options& options, ir::Context& context, tracer::Anchors& anchors);

  // Call these three while the guest's positions are alive: they run the driver's printer.
  /// Native code goes on from this anchor.
  void interprets_from(const tracer::Anchor& anchor) {
    if (log_) {
      const support::SavedGuestState guest_state;
      log_->reached(anchor);
    }
    context_.begin({ir::Activity::Kind::Interpreter, ++stretches_, anchor.id});
  }
  void begins(Fragment& fragment);
  void recorded(Fragment& fragment, const ir::Trace& raw, double seconds);

  void aborted(const Fragment& fragment, tracer::Abort abort, const ir::Trace& raw, double seconds);

  /// The guest's thread turns to the work of compiling.
  void compiles(std::uint32_t trace) { context_.begin({ir::Activity::Kind::Compiler, 0, trace}); }
  /// Numbers a new unit, and asks the back end for what the options need to know of it.
  void introduce(Unit& unit);
  void compiled(const Unit& unit);
  void invalidated(const Invalidation& invalidation, const tracer::Dependents& dependents);
  void discarded(const Fragment& fragment);
  void finish(std::span<const Fragment* const> live);

  /// Null without a log.
  [[nodiscard]] tracer::GuestStacks* guest_stacks() { return log_ ? &log_->stacks : nullptr; }

  Statistics statistics;

 private:
  [[nodiscard]] bool names_code() const { return log_ || options_.perf_map || options_.gdb; }
  /// Changes soon while the guest runs.
  [[nodiscard]] std::uint64_t progress() const {
    return statistics.entries + statistics.exits + stretches_;
  }
  void print_summary() const;

  const support::Options& options_;
  ir::Context& context_;
  std::unique_ptr<Log> log_;
  std::optional<LogFile> perf_map_;
  std::uint32_t last_unit_id_ = 0;
  std::uint16_t stretches_ = 0;  // Tells one stretch of interpreting from the next.
  std::uint64_t progress_at_discard_ = 0;
  std::uint64_t discards_since_progress_ = 0;
};

}  // namespace weft::runtime
