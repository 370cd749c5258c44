// Recordings that were abandoned or split. Until one succeeds, the interpreter or the blackhole
// does the work, so their time at that location counts too.
#include <fmt/format.h>

#include <algorithm>

#include "detectors/detectors.hpp"

namespace weft::inspect {
namespace {

constexpr std::string_view cure_for_length =
    "If this line is in a WEFT_UNROLL_SAFE loop of many rounds, drop the hint, or bound it with "
    "look_inside_iff. Otherwise keep large guest functions out with the driver's never_inline, or "
    "raise trace_limit.";

std::string_view cure_for_abort(std::string_view reason) {
  if (reason == "not_constant") {
    return "Promote the value, make the fields that it comes from Immutable, or drop the "
           "assertion.";
  }
  if (reason == "too_many_values") {
    return "Keep fewer values alive here: inline less deeply, or let a large object be allocated.";
  }
  if (reason == "no_return") {
    return "A call that only sometimes leaves by longjmp ends its recording. Mark a function that "
           "always does so noreturn, and let the recorder reach it.";
  }
  if (reason == "too_many_bridges") {
    return "Put the most branching code in a WEFT_DONT_LOOK_INSIDE function, or compute without "
           "branches.";
  }
  if (reason == "out_of_memory") {
    return "Give the program more memory.";
  }
  return "Do not change, within a hot loop, a value that the loop folds.";
}

Finding describe_abort(const Log& log, const Abort& abort, std::size_t count) {
  const std::string times = count_text(count, "time");
  if (abort.reason == "too_long" || abort.reason == "too_many_steps") {
    return {
        .kind = "long_trace",
        .title = "Traces grow too long",
        .cause = fmt::format(
            "Recording was abandoned {} because {}{}. This line made the most of its {}.", times,
            abort.meaning, abort.callee.empty() ? "" : fmt::format(" ({})", abort.callee),
            count_text(abort.recorded, "operation")),
        .cure = std::string(cure_for_length),
        .source = log.sources(abort.busiest != 0 ? abort.busiest : abort.source)};
  }
  return {.kind = "repeated_abort",
          .title = fmt::format("Traces are abandoned: {}", abort.reason),
          .cause = fmt::format(
              "Recording was abandoned {} because {}. Each time doubles the wait for the next try.",
              times, abort.meaning),
          .cure = std::string(cure_for_abort(abort.reason)),
          .source = log.sources(abort.source)};
}

const Line& busiest_line(const Trace& trace) {
  std::map<Id, std::size_t> counts;
  for (const Line& line : trace.lines) {
    counts[line.source] += line.source != 0 ? 1 : 0;
  }
  return *std::ranges::max_element(trace.lines, {},
                                   [&](const Line& line) { return counts[line.source]; });
}

void report_split(Diagnosis& diagnosis, const Trace& trace, const Exit& split) {
  double seconds = diagnosis.claim_recording(trace.id) + diagnosis.claim_blackhole(trace, split);
  for (const Line& line : trace.lines) {
    seconds += line.time.called == 0 ? diagnosis.claim_line(line) : 0;
  }
  diagnosis.report_at(
      busiest_line(trace),
      {.kind = "long_trace",
       .title = "Traces grow too long",
       .cause = fmt::format("A trace was split after {}, most of them from this line. Nothing is "
                            "optimized across a split, and so much code is slow to compile.",
                            count_text(trace.operations(), "operation")),
       .cure = std::string(cure_for_length),
       .seconds = seconds});
}

}  // namespace

void detect_aborts(Diagnosis& diagnosis) {
  const Log& log = diagnosis.log;
  std::map<std::pair<std::string, Id>, std::size_t> counts;
  for (const Abort& abort : log.aborts) {
    ++counts[{abort.reason, abort.anchor}];
  }
  for (const Abort& abort : log.aborts) {
    if (abort.reason == "over_budget" || abort.reason == "diverged") {
      continue;  // These are part of warming up.
    }
    Finding finding = describe_abort(log, abort, counts[{abort.reason, abort.anchor}]);
    const std::vector<Exit>& exits = log.traces(abort.parent).exits;
    finding.seconds = diagnosis.claim_recording(abort.id) +
                      (abort.exit < exits.size()
                           ? diagnosis.claim_blackhole(log.traces(abort.parent), exits[abort.exit])
                           : diagnosis.claim_interpreter(abort.anchor));
    finding.guest = abort.guest;
    diagnosis.report(std::move(finding));
  }
  for (const auto& [id, trace] : log.traces) {
    if (!trace.exits.empty() && trace.lines[trace.exits.back().line].remark == "split") {
      report_split(diagnosis, trace, trace.exits.back());
    }
  }
}

}  // namespace weft::inspect
