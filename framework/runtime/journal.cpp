#include "runtime/journal.hpp"

#include <fmt/format.h>

namespace weft::runtime {

Journal::Journal(const support::Options& options, ir::Context& context, tracer::Anchors& anchors)
    : options_(options), context_(context) {
  if (!options.log.empty()) {
    log_ = std::make_unique<Log>(options, context, anchors);
  }
  if (options.perf_map) {
    perf_map_.emplace(fmt::format("/tmp/perf-{}.map", getpid()), O_APPEND);  // Where perf looks.
  }
}

void Journal::begins(Fragment& fragment) {
  context_.begin({ir::Activity::Kind::Tracer, 0, fragment.id});
  if (log_) {
    log_->begins(fragment);
  }
}

void Journal::recorded(Fragment& fragment, const ir::Trace& raw, double seconds) {
  ++(fragment.parent != nullptr ? statistics.bridges : statistics.traces);
  statistics.tracing_seconds += seconds;
  if (names_code() && fragment.parent == nullptr) {
    std::string& name = fragment.tree->name = fragment.tree->anchor.location();
    std::ranges::replace_if(name, [](unsigned char each) { return std::iscntrl(each) != 0; }, '?');
  }
  if (log_) {
    log_->recorded(fragment, raw, seconds);
  }
}

void Journal::aborted(const Fragment& fragment, tracer::Abort abort, const ir::Trace& raw,
                      double seconds) {
  ++statistics.aborts[std::string(text_of(abort.reason).name)];
  statistics.tracing_seconds += seconds;
  if (log_) {
    log_->aborted(fragment, abort, raw, seconds);
  }
}

void Journal::introduce(Unit& unit) {
  unit.id = ++last_unit_id_;
  if (!names_code()) {
    return;
  }
  Fragment& first = *unit.members.front();
  const bool is_quick = unit.tier == backend::Tier::Quick;
  unit.request.inspection = {
      .name = fmt::format("jit: {} [{} {}]", first.tree->name, is_quick ? "trace" : "region",
                          is_quick ? first.id : unit.id),
      .sampled_unit = log_ ? unit.id : 0,
      .probes = is_quick ? first.probes : std::span<backend::Probe>(),
      .lists_llvm = log_ && options_.log_stages.llvm,
      .lists_assembly = log_ && options_.log_stages.assembly,
      .tells_gdb = options_.gdb};
}

void Journal::compiled(const Unit& unit) {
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

void Journal::invalidated(const Invalidation& invalidation, const tracer::Dependents& dependents) {
  if (log_) {
    log_->invalidated(invalidation, dependents);
  }
}

void Journal::discarded(const Fragment& fragment) {
  ++statistics.invalidations;
  if (std::exchange(progress_at_discard_, progress()) != progress()) {
    discards_since_progress_ = 0;
  }
  ++discards_since_progress_;
  if (log_) {
    log_->discarded(fragment);
  }
}

void Journal::finish(std::span<const Fragment* const> live) {
  if (log_) {
    log_->finish(live, statistics);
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
  row("units of tier 1", statistics.tier1_units, statistics.tier1_seconds);
  row("units of tier 2", statistics.tier2_units, statistics.tier2_seconds);
  row("entries", statistics.entries);
  row("exits", statistics.exits);
  // A guest program that is destroyed at its end takes all its code with it, which costs nothing.
  row("invalidations", statistics.invalidations -
                           (progress_at_discard_ == progress() ? discards_since_progress_ : 0));
  row("freed units", statistics.freed_units);
  for (const auto& [reason, count] : statistics.aborts) {
    row("aborts: " + reason, count);
  }
  std::fputs(text.c_str(), stderr);
}

}  // namespace weft::runtime
