// Time outside of tier 2's code that no other detector has explained.
#include <fmt/format.h>

#include <algorithm>

#include "detectors/detectors.hpp"
#include "operation.hpp"

namespace weft::inspect {
namespace {

/// A guard that never gets a bridge has one of a few purposes, which its operation tells.
Finding frequent_exit(const Line& line, const Exit& exit) {
  const Operation guard(line.text);
  std::string_view why = "got no bridge";
  std::string_view cure = "Lower tracelet_threshold, or give the tree fewer paths.";
  if (exit.kind == "final" && guard.opcode == "guard_valid") {
    why = "tests whether the code has been invalidated";
    cure = "Change what traces rely on less often. The summary lists the invalidations.";
  } else if (exit.kind == "final" && guard.has_flag("late") && guard.field("size").empty()) {
    why = "is a safepoint, which never gets a bridge";
    cure = "Collect less often, with a larger eden.";
  } else if (exit.kind == "final" && guard.has_flag("late")) {
    why = "tests for stack overflow";
    cure = "None is needed, unless the guest overflows its stack by mistake.";
  } else if (exit.kind == "final") {
    why = "stands before a tail call of a handler that is not traced";
    cure = "Have that handler traced: drop its mark, or move what needs a native frame out of it.";
  }
  return {.kind = "frequent_exit",
          .title = "A guard fails into the blackhole",
          .cause = fmt::format("It failed {}, and {}.", count_text(exit.unbridged_failures, "time"),
                               why),
          .cure = std::string(cure)};
}

/// The blackhole's time after a guard that did get a bridge was only a wait for that.
void report_exits(Diagnosis& diagnosis) {
  for (const auto& [id, trace] : diagnosis.log.traces) {
    for (const Exit& exit : trace.exits) {
      if (exit.blackhole_seconds > 0 && exit.bridges.empty()) {
        Finding finding = frequent_exit(trace.lines[exit.line], exit);
        finding.seconds = diagnosis.claim_blackhole(trace, exit);
        diagnosis.report_at(trace.lines[exit.line], std::move(finding));
      }
    }
  }
}

/// What is left of the time of a tree that still decodes the guest's code is due to that.
void report_hindered(Diagnosis& diagnosis) {
  std::set<const Line*> lines;
  for (const Cost* cost :
       diagnosis.unclaimed([](const Cost& each) { return each.activity <= Activity::Calls; })) {
    lines.insert(diagnosis.line_of(*cost));
  }
  lines.erase(nullptr);
  for (const Line* line : lines) {
    if (std::optional<Finding> finding = diagnosis.hindrance_of(*line, false)) {
      finding->seconds = diagnosis.claim_line(*line);
      diagnosis.report_at(*line, std::move(*finding));
    }
  }
}

bool is_warming_up(const Log& log, const Cost& cost) {
  return cost.activity == Activity::Tracer || cost.activity == Activity::Compiler ||
         cost.activity == Activity::Blackhole ||
         (cost.activity == Activity::Interpreter && cost.subject != 0) ||
         (cost.activity == Activity::Tier1 && log.traces(cost.trace).is_outgrown);
}

/// Says whether warming up had come to an end, by its share of the run's last third.
std::string outlook(const Log& log, const std::vector<const Cost*>& warming) {
  const std::vector<Cost>& all = log.evidence.costs;
  const Cost* const last_third = all.data() + (2 * all.size() / 3);
  const auto late = std::ranges::count_if(warming, [&](auto* each) { return each >= last_third; });
  const double share =
      static_cast<double>(late) / static_cast<double>(&all.back() + 1 - last_third);
  constexpr double largest_settled_share = 0.1;
  return share <= largest_settled_share
             ? "None is needed for a long run: it was over by the last third of this one."
             : fmt::format(
                   "It still took {:.0f}% of the run's last third. If a longer run does not "
                   "settle, "
                   "the guest makes new code all the time, a green varies, or a tree records the "
                   "same code in many bridges: then raise bridge_threshold, or inline less.",
                   100 * share);
}

void report_warm_up(Diagnosis& diagnosis) {
  const Log& log = diagnosis.log;
  const std::vector<const Cost*> warming =
      diagnosis.unclaimed([&](const Cost& each) { return is_warming_up(log, each); });
  if (warming.empty()) {
    return;
  }
  Split split{};
  Table<double> by_root;
  Id costliest = 0;
  double seconds = 0;
  for (const Cost* cost : warming) {
    split.of(cost->activity) += cost->seconds;
    seconds += diagnosis.claim(*cost);
    const Id root = cost->activity != Activity::Interpreter ? log.traces(cost->subject).root : 0;
    by_root[root] += root != 0 ? cost->seconds : 0;
    if (by_root(root) > by_root(costliest)) {
      costliest = root;
    }
  }
  diagnosis.report(
      {.kind = "warm_up",
       .title = "The JIT takes time to warm up",
       .cause = fmt::format(
           "Making {} took the guest's thread {}. The interpreter and the blackhole ran for {} at "
           "locations that got code later, and tracelets for {} where traces came later.",
           count_text(log.traces.size(), "trace"),
           duration_text(split.of(Activity::Tracer) + split.of(Activity::Compiler)),
           duration_text(split.of(Activity::Interpreter) + split.of(Activity::Blackhole)),
           duration_text(split.of(Activity::Tier1))),
       .cure = outlook(log, warming),
       .seconds = seconds,
       .guest = log.traces(costliest).guest,
       .trace = costliest});
}

/// Claims what is left of tier 1's time in tracelets, or in traces. That includes its calls of
/// primitives, which tier 2 inlines.
Finding claim_first_tier(Diagnosis& diagnosis, bool of_tracelets) {
  const Log& log = diagnosis.log;
  Finding finding;
  Table<double> by_trace;
  for (const Cost* cost : diagnosis.unclaimed([&](const Cost& each) {
         const Trace& trace = log.traces(each.trace);
         return trace.is_tracelet == of_tracelets &&
                (each.activity == Activity::Tier1 ||
                 (each.activity == Activity::Calls && log.tier_of(trace) == 1));
       })) {
    finding.seconds += diagnosis.claim(*cost);
    by_trace[cost->trace] += cost->seconds;
    if (by_trace(cost->trace) > by_trace(finding.trace)) {
      finding.trace = cost->trace;
    }
  }
  finding.guest = log.traces(finding.trace).guest;
  return finding;
}

void report_tracelets(Diagnosis& diagnosis) {
  Finding finding = claim_first_tier(diagnosis, true);
  finding.kind = "stuck_in_tracelets";
  finding.title = "Warm code runs in tracelets";
  finding.cause = fmt::format(
      "They inline no guest call, and tier 2 does not take them. The hottest ran {}, too seldom "
      "for its threshold or too soon for the budget.",
      count_text(diagnosis.log.traces(finding.trace).runs, "time"));
  finding.cure =
      "None is needed for a short run. For a long one, lower threshold, function_threshold and "
      "bridge_threshold, or raise budget.";
  diagnosis.report(std::move(finding));
}

void report_first_tier(Diagnosis& diagnosis) {
  const Log& log = diagnosis.log;
  double compiling = 0;
  for (const auto& [id, unit] : log.units) {
    compiling += unit.tier == 2 ? unit.compile_seconds : 0;
  }
  Finding finding = claim_first_tier(diagnosis, false);
  finding.kind = "stuck_in_tier1";
  finding.title = "Hot code runs at tier 1";
  finding.cause =
      fmt::format("Tier 2 took it late, or never. That was busy for {} of the run's {}.",
                  duration_text(compiling), duration_text(log.wall_seconds));
  finding.cure = log.tier_of(log.traces(finding.trace)) == 2 || compiling > log.wall_seconds / 4
                     ? "None is needed for a long run. Tier 2 is done sooner with fewer guards and "
                       "bridges in the hot trees, so mend the other findings first."
                     : "If a longer run does not end this, lower tier2_threshold.";
  diagnosis.report(std::move(finding));
}

void report_the_rest(Diagnosis& diagnosis) {
  const Log& log = diagnosis.log;
  diagnosis.report(
      {.kind = "collector",
       .title = "Weft's collector takes time",
       .cause = "Compiled code did not make the objects, so the interpreter or untraced C++ did.",
       .cure =
           "Mend the other findings first. With many objects that die young, try a larger eden.",
       .seconds = diagnosis.claim_all(
           [](const Cost& each) { return each.activity == Activity::Collector; })});
  diagnosis.report(
      {.kind = "frequent_entry",
       .title = "Compiled code is entered and left often",
       .cause = fmt::format("It was entered {}, and left by a guard {}. This is also the time of "
                            "counting in the interpreter.",
                            count_text(log.entries, "time"), count_text(log.exits, "time")),
       .cure = "Mend the other findings first: this goes when callers and callees both have code.",
       .seconds = diagnosis.claim_all([](const Cost& each) {
         return each.activity == Activity::Runtime || each.activity == Activity::Interpreter;
       })});
}

}  // namespace

void detect_slow_modes(Diagnosis& diagnosis) {
  report_exits(diagnosis);
  report_hindered(diagnosis);
  report_warm_up(diagnosis);
  report_tracelets(diagnosis);
  if (diagnosis.log.highest_tier > 1) {
    report_first_tier(diagnosis);
  }
  report_the_rest(diagnosis);
}

}  // namespace weft::inspect
