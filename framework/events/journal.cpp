#include "events/journal.hpp"

#include <fmt/format.h>
#include <sys/file.h>

namespace weft::events {
namespace {

/// All runtimes of a process append to one map, but a process that had this number before may have
/// left one. So the first empties it, and keeps a lock on it until the process ends.
void claim_perf_map(const std::string& path) {
  const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
  if (file >= 0 && (flock(file, LOCK_EX | LOCK_NB) != 0 || ftruncate(file, 0) != 0)) {
    close(file);
  }
}

}  // namespace

Journal::Journal(const options::Options& options, const ir::Context& context,
                 support::CurrentActivity& activity, code::Locations& locations)
    : options_(options),
      activity_(activity),
      activity_offset_(static_cast<std::int32_t>(ir::word_of(&activity) - ir::word_of(&context))) {
  if (!options.log.empty()) {
    log_ = std::make_unique<Log>(options, activity, locations);
  }
  if (options.perf_map) {
    const std::string path = fmt::format("/tmp/perf-{}.map", getpid());  // Where perf looks.
    claim_perf_map(path);
    perf_map_.emplace(path, O_APPEND | O_NOFOLLOW);
  }
}

void Journal::begins(code::Trace& trace) {
  activity_.begin({support::Activity::Kind::Recorder, 0, trace.id()});
  if (log_) {
    log_->begins(trace);
  }
}

void Journal::recorded(code::Trace& trace, const ir::Trace& raw, double seconds) {
  ++(trace.profile.is_tracelet ? statistics.tracelets
     : trace.parent != nullptr ? statistics.bridges
                               : statistics.traces);
  statistics.tracing_seconds += seconds;
  if (names_code() && trace.parent == nullptr) {
    std::string& name = trace.tree->name = trace.tree->location->describe();
    std::ranges::replace_if(name, [](unsigned char each) { return std::iscntrl(each) != 0; }, '?');
  }
  if (log_) {
    log_->recorded(trace, raw, seconds);
  }
}

void Journal::aborted(const code::Trace& trace, recorder::Abort abort, const ir::Trace& raw,
                      double seconds) {
  ++statistics.aborts[std::string(text_of(abort.reason).name)];
  statistics.tracing_seconds += seconds;
  if (log_) {
    log_->aborted(trace, abort, raw, seconds);
  }
}

void Journal::introduce(code::Unit& unit) {
  unit.id = ++last_unit_id_;
  if (!names_code()) {
    return;
  }
  code::Trace& first = *unit.members.front();
  const bool is_quick = unit.tier == backend::Tier::Quick;
  unit.request.inspection = {.name = fmt::format("jit: {} [{} {}]", first.tree->name,
                                                 !is_quick                   ? "region"
                                                 : first.profile.is_tracelet ? "tracelet"
                                                                             : "trace",
                                                 is_quick ? first.id() : unit.id),
                             .sampled_unit = log_ ? unit.id : 0,
                             .activity_offset = activity_offset_,
                             .lists_llvm = log_ && options_.log_stages.llvm,
                             .lists_assembly = log_ && options_.log_stages.assembly,
                             .tells_gdb = options_.gdb};
}

void Journal::compiled(const code::Unit& unit) {
  const bool is_quick = unit.tier == backend::Tier::Quick;
  ++(is_quick ? statistics.tier1_units : statistics.tier2_units);
  (is_quick ? statistics.tier1_seconds : statistics.tier2_seconds) += unit.seconds;
  statistics.backend_loaded = statistics.tier2_units > 0;
  if (perf_map_) {
    perf_map_->write(fmt::format("{:x} {:x} {}\n", reinterpret_cast<ir::Word>(unit.code->function),
                                 unit.code->listing.size, unit.request.inspection.name));
  }
  if (log_) {
    log_->compiled(unit);
  }
}

void Journal::invalidated(const invalidation::Cause& cause,
                          const invalidation::Dependents& dependents) {
  if (log_) {
    log_->invalidated(cause, dependents);
  }
}

void Journal::discarded(const code::Trace& trace, policy::Removal why) {
  using enum policy::Removal;
  if (why == Invalidated) {
    ++statistics.invalidations;
    if (std::exchange(progress_at_discard_, progress()) != progress()) {
      discards_since_progress_ = 0;
    }
    ++discards_since_progress_;
  } else if (why != Outgrown) {
    ++statistics.evictions;
  }
  if (log_) {
    log_->discarded(trace, why);
  }
}

Statistics Journal::all_statistics(const policy::Policy& policy) const {
  Statistics all = statistics;
  all.held_back_seconds =
      std::chrono::duration<double>(std::chrono::nanoseconds(policy.held_back())).count();
  return all;
}

void Journal::finish(std::span<const code::Trace* const> live, const policy::Policy& policy) {
  if (log_) {
    log_->finish(live, all_statistics(policy), policy);
    log_.reset();
  }
  perf_map_.reset();
  if (options_.stats) {
    print_summary();
  }
}

void Journal::print_summary() const {
  std::string text = "JIT statistics\n";
  const auto row = [&](std::string_view name, std::uint64_t count, double seconds = 0) {
    text += fmt::format("  {:28}{:>10}{}\n", name, count,
                        seconds > 0 ? fmt::format("{:10.1f} ms", 1000 * seconds) : "");
  };
  row("traces", statistics.traces, statistics.tracing_seconds);
  row("bridges", statistics.bridges);
  row("tracelets", statistics.tracelets);
  row("units of tier 1", statistics.tier1_units, statistics.tier1_seconds);
  row("units of tier 2", statistics.tier2_units, statistics.tier2_seconds);
  row("entries", statistics.entries);
  row("exits", statistics.exits);
  row("steps of the recorder", recorder_steps);
  row("steps of the blackhole", blackhole_steps);
  // A guest program that is destroyed at its end takes all its code with it, which costs nothing.
  row("invalidations", statistics.invalidations -
                           (progress_at_discard_ == progress() ? discards_since_progress_ : 0));
  row("evictions", statistics.evictions);
  row("freed units", statistics.freed_units);
  for (const auto& [reason, count] : statistics.aborts) {
    row("aborts: " + reason, count);
  }
  std::fputs(text.c_str(), stderr);
}

}  // namespace weft::events
