// Time outside of tier 2's code that no other detector has explained.
#include <fmt/format.h>

#include "detectors/detectors.hpp"

namespace weft::inspect {
namespace {

/// A loop that is counted comes back to the run time every 256 rounds, which is far sooner.
constexpr double longest_counted_stretch = 0.030;
/// Code that runs less often is simply cold, and no threshold would help it.
constexpr std::uint64_t fewest_lukewarm_arrivals = 50;

Finding uncounted_loop(const Anchor& anchor) {
  return {.kind = "uncompiled_loop",
          .title = "Long stretches of interpreting are never counted",
          .cause = fmt::format(
              "From this merge point, the interpreter ran for {} without counting toward a trace. "
              "So a guest loop behind it has no can_enter_jit, or a primitive takes long.",
              duration_text(anchor.longest_stretch)),
          .cure = "Call can_enter_jit at every kind of backward jump. For a primitive, ask perf."};
}

Finding lukewarm_code(const Anchor& anchor) {
  return {.kind = "uncompiled_loop",
          .title = "Warm code is never compiled",
          .cause =
              fmt::format("The hottest such location was counted {}, which is below its threshold.",
                          count_text(*anchor.arrivals, "time")),
          .cure =
              "Lower tracelet_threshold. But code that is one of very many, none of them hot, runs "
              "faster in the interpreter, and stays there."};
}

/// If this holds, code stayed lukewarm because the budget stopped the counting, not its threshold.
bool is_mostly_held_back(const Log& log) {
  return log.held_back_seconds > log.split.of(Activity::Interpreter) / 2;
}

void report_budget(Diagnosis& diagnosis, double seconds) {
  diagnosis.report({.kind = "held_back",
                    .title = "The JIT waits for its budget",
                    .cause = fmt::format(
                        "For {}, hot code was not traced, because tracing had cost its share of "
                        "the run and had not yet paid for more.",
                        duration_text(diagnosis.log.held_back_seconds)),
                    .cure = "If the program always runs this long, raise budget; 100 lifts it.",
                    .seconds = seconds});
}

/// Reports the locations that stayed in the interpreter. Returns the interpreter's time at the
/// others, which was only a wait for their code.
double report_interpreter(Diagnosis& diagnosis) {
  const Log& log = diagnosis.log;
  std::set<Id> traced;
  for (const auto& [id, trace] : log.traces) {
    traced.insert(trace.anchor);
  }
  double waiting = 0;
  for (const auto& [id, anchor] : log.anchors) {
    const double seconds = diagnosis.claim_interpreter(id);
    const bool is_uncounted = anchor.longest_stretch > longest_counted_stretch;
    if (!is_uncounted &&
        (traced.contains(id) || anchor.arrivals.value_or(0) == 0 || is_mostly_held_back(log))) {
      waiting += seconds;
      continue;
    }
    if (!is_uncounted && *anchor.arrivals < fewest_lukewarm_arrivals) {
      continue;
    }
    Finding finding = is_uncounted ? uncounted_loop(anchor) : lukewarm_code(anchor);
    finding.source = log.sources(anchor.source);
    finding.guest = anchor.guest;
    finding.seconds = seconds;
    diagnosis.report(std::move(finding));
  }
  return waiting;
}

/// Reports the guards that fail without a bridge. Returns the blackhole's time after the others,
/// which was only a wait for their bridges.
double report_exits(Diagnosis& diagnosis) {
  double waiting = 0;
  for (const auto& [id, trace] : diagnosis.log.traces) {
    for (const Exit& exit : trace.exits) {
      const double seconds = exit.blackhole_seconds > 0 ? diagnosis.claim_blackhole(exit) : 0;
      if (!exit.bridges.empty() || seconds == 0) {
        waiting += seconds;
        continue;
      }
      const bool is_final = exit.kind == "final";
      diagnosis.report_at(
          trace.lines[exit.line],
          {.kind = "frequent_exit",
           .title = "A guard fails into the blackhole",
           .cause = fmt::format(
               "It failed {}, and {}.", count_text(exit.unbridged_failures, "time"),
               is_final ? "this kind never gets a bridge: a safepoint, or a test for invalidation"
                        : "got no bridge"),
           .cure = is_final ? "Collect less often, with a larger eden, or invalidate less."
                            : "Lower tracelet_threshold, or give the tree fewer paths.",
           .seconds = seconds});
    }
  }
  return waiting;
}

void report_warm_up(Diagnosis& diagnosis, double waiting) {
  const Log& log = diagnosis.log;
  double recording = 0;
  Table<double> by_root;
  Id costliest = 0;
  for (const auto& [id, seconds] : log.recording_seconds) {
    recording += diagnosis.claim_recording(id);
    if (const Id root = log.traces(id).root; root != 0) {
      by_root[root] += seconds;
      costliest = by_root(root) > by_root(costliest) ? root : costliest;
    }
  }
  std::uint64_t recorded = 0;
  std::uint64_t in_costliest = 0;
  double outgrown = 0;
  for (const auto& [id, trace] : log.traces) {
    recorded += trace.recorded;
    outgrown += trace.is_outgrown ? trace.split.of(Activity::Tier1) : 0;
    in_costliest += trace.root == costliest ? 1 : 0;
  }
  const std::string worst =
      costliest == 0
          ? ""
          : fmt::format(" Of that, {} went into the {} of this tree.",
                        duration_text(by_root(costliest)), count_text(in_costliest, "trace"));
  diagnosis.report(
      {.kind = "warm_up",
       .title = "The JIT takes time to warm up",
       .cause = fmt::format("Making {} from {} took the guest's thread {}.{} The interpreter and "
                            "the blackhole ran for {} at locations that got code later, and "
                            "tracelets for {} where traces came later.",
                            count_text(log.traces.size(), "trace"),
                            count_text(recorded, "recorded operation"), duration_text(recording),
                            worst, duration_text(waiting), duration_text(outgrown)),
       .cure = "This shrinks as the run gets longer. A tree with many long bridges records the "
               "same code again and again: raise bridge_threshold, or inline less.",
       .seconds = recording + waiting + outgrown,
       .guest = log.traces(costliest).guest,
       .trace = costliest});
}

void report_tracelets(Diagnosis& diagnosis) {
  const Trace* hottest = &diagnosis.log.traces(0);
  double seconds = 0;
  for (const auto& [id, trace] : diagnosis.log.traces) {
    if (trace.is_tracelet && !trace.is_outgrown) {
      seconds += trace.split.of(Activity::Tier1);
      hottest = trace.runs > hottest->runs ? &trace : hottest;
    }
  }
  diagnosis.report(
      {.kind = "stuck_in_tracelets",
       .title = "Warm code runs in tracelets",
       .cause = fmt::format("They inline no guest call, and tier 2 does not take them. The hottest "
                            "ran {}, too seldom for its threshold or too soon for the budget.",
                            count_text(hottest->runs, "time")),
       .cure = "None is needed for a short run. For a long one, lower threshold, "
               "function_threshold and bridge_threshold, or raise budget.",
       .seconds = seconds,
       .guest = hottest->guest,
       .trace = hottest->id});
}

void report_first_tier(Diagnosis& diagnosis) {
  const Log& log = diagnosis.log;
  const Trace* hottest = &log.traces(0);
  double in_traces = 0;
  double never_taken = 0;
  for (const auto& [id, trace] : log.traces) {
    if (trace.is_tracelet) {
      continue;
    }
    in_traces += trace.split.of(Activity::Tier1);
    hottest =
        trace.split.of(Activity::Tier1) > hottest->split.of(Activity::Tier1) ? &trace : hottest;
    never_taken += log.tier_of(trace) == 1 ? trace.split.of(Activity::Tier1) : 0;
  }
  double compiling = 0;
  double in_primitives = 0;  // This is tier 1's cost too, since tier 2 inlines primitives.
  for (const auto& [id, unit] : log.units) {
    compiling += unit.tier == 2 ? unit.compile_seconds : 0;
    for (const auto& [line, time] : unit.time_by_line) {
      const bool is_primitive = !log.functions(log.lines_of(unit)[line].function).role.empty();
      in_primitives +=
          unit.tier == 1 && is_primitive && !log.traces(unit.traces.front()).is_tracelet
              ? time.called
              : 0;
    }
  }
  diagnosis.report({.kind = "stuck_in_tier1",
                    .title = "Hot code runs at tier 1",
                    .cause = fmt::format("Of that time, {} was in traces that tier 2 never took. "
                                         "Tier 2 was busy for {} of the run's {}.",
                                         duration_text(never_taken), duration_text(compiling),
                                         duration_text(log.wall_seconds)),
                    .cure =
                        "If tier 2 was idle, lower tier2_threshold. If it was busy, give it less: "
                        "fewer guards and bridges in the hot trees.",
                    .seconds = in_traces + in_primitives,
                    .guest = hottest->guest,
                    .trace = hottest->id});
}

}  // namespace

void detect_slow_modes(Diagnosis& diagnosis) {
  if (diagnosis.log.is_off) {
    diagnosis.report({.kind = "jit_off",
                      .title = "The JIT is off",
                      .cause = "The option 'off' was given.",
                      .cure = "Drop it from WEFT_JIT and from --jit.",
                      .seconds = diagnosis.log.split.of(Activity::Interpreter)});
    return;
  }
  const double waiting = report_interpreter(diagnosis);
  const double held_back = std::min(waiting, diagnosis.log.held_back_seconds);
  report_budget(diagnosis, held_back);
  report_warm_up(diagnosis, waiting - held_back + report_exits(diagnosis));
  report_tracelets(diagnosis);
  if (diagnosis.log.highest_tier > 1) {
    report_first_tier(diagnosis);
  }
}

}  // namespace weft::inspect
