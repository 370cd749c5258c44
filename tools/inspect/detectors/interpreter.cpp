// Guest code that stayed in the interpreter, and native code that is no guest's.
#include <fmt/format.h>

#include <algorithm>

#include "detectors/detectors.hpp"
#include "natives.hpp"

namespace weft::inspect {
namespace {

/// Whether compiled code was entered often enough to explain `seconds` of native code.
bool are_entries_a_cause(const Log& log, double seconds) {
  constexpr double longest_between_entries = 1e-6;
  return seconds < longest_between_entries * static_cast<double>(log.entries);
}

bool is_counting_or_entering(const Cost& cost) {
  return cost.activity == Activity::Runtime && cost.trace == 0;
}

/// Some samples of the interpreter, and what they were in.
struct Interpreting {
  void add(Diagnosis& diagnosis, const Cost& cost) {
    seconds += diagnosis.claim(cost);
    costs.push_back(&cost);
    guests.add(diagnosis.interpreted.function(cost), cost.seconds);
    natives.add(NativeStack(diagnosis.log, cost).name(), cost.seconds);
  }

  double seconds = 0;
  std::vector<const Cost*> costs;
  Tally guests;
  Tally natives;
};

/// Returns the innermost of the author's functions below the portal that nearly all the samples are
/// in. A sample in the portal itself shows that the guest's code is what runs, and gives null.
const Native* common_function(const Log& log, const std::vector<const Cost*>& costs) {
  std::map<const Native*, std::pair<std::size_t, std::size_t>> counts_and_depths;
  for (const Cost* cost : costs) {
    const NativeStack stack(log, *cost);
    if (stack.has_portal() && stack.under_portal().empty()) {
      return nullptr;
    }
    std::set<const Native*> seen;
    for (const Native* each : stack.under_portal()) {
      if (is_authors(*each) && seen.insert(each).second) {
        ++counts_and_depths[each].first;
        counts_and_depths[each].second += seen.size();
      }
    }
  }
  const Native* innermost = nullptr;
  for (const auto& [function, count_and_depth] : counts_and_depths) {
    if (10 * count_and_depth.first >= 9 * costs.size() &&
        (innermost == nullptr || count_and_depth.second < counts_and_depths[innermost].second)) {
      innermost = function;
    }
  }
  return innermost;
}

/// The hints that the merge point's portal has already, so that the author sees which it lacks.
std::vector<Related> back_edges_of(const Log& log, const MergePoint& point) {
  constexpr std::size_t most_listed = 4;
  const std::set<Id> distinct(point.back_edges.begin(), point.back_edges.end());
  std::vector<Related> related;
  for (const Id source : distinct) {
    if (distinct.size() <= most_listed) {
      related.push_back({"counted", log.sources(source)});
    }
  }
  return related;
}

std::string cure_for_uncounted(const Diagnosis& diagnosis, Id merge_point) {
  const MergePoint& point = diagnosis.log.evidence.merge_points(merge_point);
  const bool is_c = diagnosis.is_in_c(merge_point);
  std::string cure = fmt::format("Call {} at every kind of backward jump{}.",
                                 is_c ? "weft_can_enter_jit" : "can_enter_jit",
                                 point.portal.empty() ? "" : " in " + point.portal);
  if (point.guest_calls.empty()) {
    cure += fmt::format(
        " If a guest call goes on in the same loop, nothing counts that either: add {0}guest_call "
        "where it begins, and {0}guest_return where it ends.",
        is_c ? "weft_" : "");
  }
  return cure;
}

Finding uncounted(const Diagnosis& diagnosis, Id merge_point, const Interpreting& part) {
  const Log& log = diagnosis.log;
  double longest = 0;
  for (const Cost* cost : part.costs) {
    longest = std::max(longest, log.evidence.stretch_seconds(cost->stretch));
  }
  Finding finding{.kind = "uncompiled_loop",
                  .title = "Long stretches of interpreting are never counted",
                  .cause = fmt::format("The interpreter ran for up to {} without counting toward a "
                                       "trace, having last counted in {}.",
                                       duration_text(longest), part.guests.text()),
                  .cure = cure_for_uncounted(diagnosis, merge_point),
                  .source = log.sources(merge_point)};
  if (const Native* function = common_function(log, part.costs)) {
    finding.title =
        fmt::format("{} runs for long, and never comes to a merge point", function->name);
    finding.cause += fmt::format(" The time is in {}.", part.natives.text());
    finding.cure = fmt::format(
        "If {} runs a loop of the guest, give that loop a jit_merge_point. If a guest loop calls "
        "it "
        "again and again, that one lacks can_enter_jit. If it is a primitive that takes long, no "
        "hint helps.",
        function->name);
    finding.source = function->source.line != 0 ? function->source : finding.source;
  } else {
    finding.related = back_edges_of(log, log.evidence.merge_points(merge_point));
  }
  return finding;
}

/// The merge point of the trace that has run most. Native code calls such traces.
Id hottest_merge_point(const Log& log) {
  const Trace* hottest = &log.traces(0);
  for (const auto& [id, trace] : log.traces) {
    hottest = trace.parent == 0 && trace.runs > hottest->runs ? &trace : hottest;
  }
  return log.anchors(hottest->anchor).source;
}

Finding around_code(Diagnosis& diagnosis, const Interpreting& part) {
  const Log& log = diagnosis.log;
  const Native* function = common_function(log, part.costs);
  const Id merge_point = hottest_merge_point(log);
  return {.kind = "frequent_entry",
          .title = "Native code calls compiled code, and has none itself",
          .cause = fmt::format(
              "Compiled code was entered {}{}.", count_text(log.entries, "time"),
              part.costs.empty() ? "" : ". Between those, the time is in " + part.natives.text()),
          .cure = function != nullptr
                      ? fmt::format("If {} loops over guest code, give that loop a "
                                    "jit_merge_point, so that one trace holds both.",
                                    function->name)
                      : "The calling loop is not counted. " +
                            cure_for_uncounted(diagnosis, merge_point),
          .source = function != nullptr ? function->source : log.sources(merge_point),
          .seconds = diagnosis.claim_all(is_counting_or_entering)};
}

Finding outside_guest(const Log& log, const Interpreting& part) {
  const Native* function = common_function(log, part.costs);
  const std::string natives = part.natives.text();
  return {
      .kind = "native_code",
      .title = "Native code runs without coming to a merge point",
      .cause = natives.empty() ? "The log does not say in which functions."
                               : fmt::format("The time is in {}.", natives),
      .cure = fmt::format("If {} runs a loop of the guest, give that loop a jit_merge_point. If "
                          "it is a primitive, or starts or ends the VM, no hint helps.",
                          function != nullptr ? function->name : "this"),
      .source = function != nullptr ? function->source : Source()};
}

/// Whether a dispatch loop has no can_enter_jit at all. The merge point of a syntax tree's loop or
/// function has none either, but a trace passes no other position of its function there.
bool counts_each_instruction(const Log& log, Id merge_point) {
  const MergePoint& point = log.evidence.merge_points(merge_point);
  return !point.portal.empty() && point.back_edges.empty() &&
         std::ranges::any_of(log.traces, [&](const auto& each) {
           const Trace& trace = each.second;
           return log.anchors(trace.anchor).source == merge_point &&
                  std::ranges::any_of(trace.lines, [&](const Line& line) {
                    const GuestFrame& frame = log.frames(line.frame);
                    return frame.caller == 0 && frame.guest != frame.entered;
                  });
         });
}

Finding unmarked_back_edges(Diagnosis& diagnosis, Id merge_point) {
  const Log& log = diagnosis.log;
  return {
      .kind = "unmarked_back_edges",
      .title = "Every instruction counts toward a trace",
      .cause = fmt::format("{} has no can_enter_jit, so the counts are spread over {}, and traces "
                           "begin anywhere.",
                           log.evidence.merge_points(merge_point).portal,
                           count_text(log.anchors.size(), "location")),
      .cure = cure_for_uncounted(diagnosis, merge_point),
      .source = log.sources(merge_point),
      .seconds = diagnosis.claim_all(is_counting_or_entering)};
}

Finding describe_interpreting(Diagnosis& diagnosis, NoCode reason, Id merge_point,
                              const Interpreting& part) {
  const Log& log = diagnosis.log;
  const std::string where = fmt::format("The time is in {}.", part.guests.text());
  if ((reason == NoCode::Cold || reason == NoCode::BelowThreshold) &&
      counts_each_instruction(log, merge_point)) {
    return unmarked_back_edges(diagnosis, merge_point);
  }
  switch (reason) {
    case NoCode::Off:
      return {"jit_off", "The JIT is off", "The option 'off' was given.",
              "Drop it from WEFT_JIT and from --jit."};
    case NoCode::Uncounted: return uncounted(diagnosis, merge_point, part);
    case NoCode::HeldBack:
      return {"held_back", "The JIT waits for its budget",
              fmt::format("For {}, hot code was not traced, because tracing had cost its share of "
                          "the run and had not yet paid for more. {}",
                          duration_text(log.held_back_seconds), where),
              "If the program always runs this long, raise budget; 100 lifts it."};
    case NoCode::BelowThreshold:
      return {"uncompiled_loop", "Warm code is never compiled",
              "It was counted, but stayed below its threshold. " + where,
              "Lower tracelet_threshold. But code that is one of very many, none of them hot, runs "
              "faster in the interpreter, and stays there.",
              log.sources(merge_point)};
    case NoCode::Cold:
    case NoCode::CutOff:
      return {
          "cold_code", "Code is interpreted that never got hot",
          fmt::format("The log has {}, of which {} got code. {}",
                      count_text(log.anchors.size(), "location"),
                      count_text(std::ranges::count_if(
                          log.traces, [](const auto& each) { return each.second.parent == 0; })),
                      where),
          "None is needed if the guest runs much code once. If the same code has many "
          "locations, one of its greens varies: keep only what names a place in the program.",
          log.sources(merge_point)};
    case NoCode::AroundCode:
      return are_entries_a_cause(log, part.seconds) ? around_code(diagnosis, part)
                                                    : outside_guest(log, part);
    default: return outside_guest(log, part);
  }
}

/// The interpreter's samples, by why their code was not compiled and by their merge point.
using Parts = std::map<std::pair<NoCode, Id>, Interpreting>;

/// A log does not tell counting from entering compiled code. If the entries are too few to explain
/// that time, it was counting, which each part has caused in proportion to its own time.
void share_counting(Diagnosis& diagnosis, Parts& parts) {
  double counting = 0;
  for (const Cost* cost : diagnosis.unclaimed(is_counting_or_entering)) {
    counting += cost->seconds;
  }
  double interpreting = 0;
  for (const auto& [key, part] : parts) {
    interpreting += part.seconds;
  }
  if (interpreting > 0 && !are_entries_a_cause(diagnosis.log, counting)) {
    const double overhead = diagnosis.claim_all(is_counting_or_entering) / interpreting;
    for (auto& [key, part] : parts) {
      part.seconds += overhead * part.seconds;
    }
  }
}

}  // namespace

void detect_interpreting(Diagnosis& diagnosis) {
  Parts parts;
  for (const Cost* cost : diagnosis.unclaimed(
           [](const Cost& each) { return each.activity == Activity::Interpreter; })) {
    const NoCode reason = diagnosis.interpreted.reason(*cost);
    if (reason != NoCode::Waiting && reason != NoCode::Discarded && reason != NoCode::Aborted &&
        reason != NoCode::InCall) {
      const bool has_place = reason != NoCode::Off && reason != NoCode::HeldBack;
      parts[{reason, has_place ? diagnosis.log.anchors(cost->subject).source : 0}].add(diagnosis,
                                                                                       *cost);
    }
  }
  share_counting(diagnosis, parts);
  for (const auto& [key, part] : parts) {
    Finding finding = describe_interpreting(diagnosis, key.first, key.second, part);
    finding.seconds += part.seconds;
    finding.guest = part.guests.largest();
    diagnosis.report(std::move(finding));
  }
}

}  // namespace weft::inspect
