// Guest functions that are called, not inlined. The cost is only that of calling.
#include <fmt/format.h>

#include <algorithm>

#include "detectors/detectors.hpp"
#include "operation.hpp"

namespace weft::inspect {
namespace {

struct Reason {
  std::string_view key;
  std::string_view cause;
  std::string_view cure;
};

/// Why a guest function is not inlined, by the tracer's remark. The last entry is for any other.
constexpr auto reasons_for_guest = std::to_array<Reason>({
    {"guest_loop", "it has come to a loop, which has code of its own",
     "Often none is needed. If the loop has only a few rounds, do them in one primitive, or "
     "without a back edge."},
    {"too_large", "inlining it once made a trace too long",
     "Raise trace_limit, or make its bytecodes record less."},
    {"too_branchy", "it caused too many bridges", "Make its bytecodes branch less."},
    {"join", "its paths have come together, and several traces have copied what follows already",
     "Often none is needed: inlined, the rest of it would be copied for each of its paths."},
    {"polymorphic", "it is one of several callees here, and itself calls one of several",
     "Often none is needed: inlined, it would multiply the bridges."},
    {"recursion", "it is recursive",
     "Often none is needed. A call is cheapest if the entry's merge point stands before the "
     "callee's frame is made, and few values are alive there."},
    {"never_inline", "the driver's never_inline says so", "Have never_inline return false for it."},
    {"", "its greens vary too much to be promoted", "Have fewer callees at this call."},
});

Finding guest_call(const Anchor& callee, std::string_view remark) {
  const Reason& reason = *std::ranges::find(reasons_for_guest.begin(), reasons_for_guest.end() - 1,
                                            remark, &Reason::key);
  return {.kind = "guest_call",
          .title = fmt::format("{} is called, not inlined",
                               callee.guest.empty() ? "A guest function" : abridged(callee.guest)),
          .cause = fmt::format("It was not inlined because {}.", reason.cause),
          .cure = std::string(reason.cure)};
}

}  // namespace

void detect_guest_calls(Diagnosis& diagnosis) {
  const Log& log = diagnosis.log;
  for (const auto& [id, trace] : log.traces) {
    for (const Line& line : trace.lines) {
      if (diagnosis.costs_of(line).empty() || line.remark == "tracelet") {
        continue;
      }
      if (Operation(line.text).opcode == "call_portal" || line.remark == "variable_greens") {
        Finding finding = guest_call(log.anchors(line.anchor), line.remark);
        finding.seconds = diagnosis.claim_line(line);
        diagnosis.report_at(line, std::move(finding));
      }
    }
  }
}

}  // namespace weft::inspect
