// Code that is thrown away again and again. The cost is all the work of getting it back.
#include <fmt/format.h>

#include "detectors/detectors.hpp"

namespace weft::inspect {
namespace {

constexpr std::size_t fewest_invalidations = 3;

double claim_loss(Diagnosis& diagnosis, const Trace& trace) {
  double seconds = diagnosis.claim_interpreter(trace.anchor);
  std::vector<const Trace*> pending{&trace};
  while (!pending.empty()) {
    const Trace& each = *pending.back();
    pending.pop_back();
    seconds += diagnosis.claim_recording(each.id);
    for (const Exit& exit : each.exits) {
      seconds += diagnosis.claim_blackhole(each, exit);
      for (const Id bridge : exit.bridges) {
        pending.push_back(&diagnosis.log.traces(bridge));
      }
    }
  }
  return seconds;
}

Finding describe_loss(const Log& log, const Invalidation& first, std::size_t count) {
  if (first.cause == "quasi_immutable") {
    return rewritten_quasi_immutable(log, first.read);
  }
  const bool is_thaw = first.cause == "immutable";
  return {.kind = "frequent_invalidation",
          .title = is_thaw ? "Objects that traces rely on are changed or destroyed"
                           : "Objects that traces hold as constants die or change",
          .cause = fmt::format("That threw code away {} (the log's cause is '{}').",
                               count_text(count, "time"), first.cause),
          .cure = is_thaw ? "Keep such objects, as by caching compiled guest code, or make the "
                            "field an ordinary one."
                          : "Promote only objects that live long. Of any other, promote the class.",
          .source = log.sources(first.written),
          .related = {{"read", log.sources(first.read)}}};
}

}  // namespace

Finding rewritten_quasi_immutable(const Log& log, Id read) {
  std::map<Id, std::size_t> writes;
  std::size_t count = 0;
  Id commonest = 0;
  for (const Invalidation& each : log.invalidations) {
    if (each.cause == "quasi_immutable" && each.read == read) {
      ++count;
      commonest = ++writes[each.written] > writes[commonest] ? each.written : commonest;
    }
  }
  return {.kind = "rewritten_quasi_immutable",
          .title = "A quasi-immutable is rewritten often",
          .cause = fmt::format("Writes to it threw code away {}. One that goes on changing stops "
                               "folding, and so does all that is computed from it.",
                               count_text(count, "time")),
          .cure =
              "Write it only when its value changes. If it really changes often, make it an "
              "ordinary field.",
          .source = log.sources(commonest != 0 ? commonest : read),
          .related = {{"read", log.sources(read)}}};
}

void detect_invalidations(Diagnosis& diagnosis) {
  const Log& log = diagnosis.log;
  std::map<std::pair<std::string, Id>, std::vector<const Invalidation*>> groups;
  for (const Invalidation& each : log.invalidations) {
    groups[{each.cause, each.read}].push_back(&each);
  }
  std::map<Id, const Abort*> unfinished;
  for (const Abort& abort : log.aborts) {
    unfinished[abort.id] = &abort;
  }
  for (const auto& [key, group] : groups) {
    if (group.size() < fewest_invalidations) {
      continue;
    }
    Finding finding = describe_loss(log, *group.front(), group.size());
    for (const Invalidation* invalidation : group) {
      for (const Id id : invalidation->traces) {
        if (const auto abort = unfinished.find(id); abort != unfinished.end()) {
          finding.seconds =
              diagnosis.claim_recording(id) + diagnosis.claim_interpreter(abort->second->anchor);
          finding.guest = abort->second->guest;
        } else {
          finding.seconds = claim_loss(diagnosis, log.traces(id));
          finding.guest = log.traces(id).guest;
        }
        finding.trace = log.traces(id).id;
        diagnosis.report(finding);
      }
    }
  }
}

}  // namespace weft::inspect
