// Calls that stay in compiled code: of C++ that was not traced, and of guest functions that were
// not inlined. The first cost the callee's time too; the second, only that of calling.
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

/// Why a C++ function stays a call, by its opacity. The last entry serves for any other opacity.
constexpr auto reasons_for_cpp = std::to_array<Reason>({
    {"loop", "it has a loop",
     "If the number of rounds is small and constant in a trace, mark it WEFT_UNROLL_SAFE or call "
     "it "
     "through look_inside_iff. If the same arguments give the same result, mark it WEFT_ELIDABLE."},
    {"dont_look_inside",
     "it is marked WEFT_DONT_LOOK_INSIDE, may collect, or is the translator's helper for an "
     "operation that traces lack",
     "Drop the mark, or move the usual case out into the caller."},
    {"elidable", "it is elidable, but its arguments vary",
     "If they take few values here, promote them. Otherwise make the function itself faster."},
    {"conditional", "it is a conditional_call", "That suits only a rare case. Use a plain `if`."},
    {"cold", "it is [[gnu::cold]] or [[noreturn]]",
     "It is hot here. Drop the attribute; in place of a frequent throw, return a sentinel."},
    {"external", "its source is not among the interpreter's SOURCES",
     "Add it there, or do the usual case without it. If it is operator new or malloc, allocate on "
     "Weft's heap, or use a local."},
    {"untranslatable", "it needs a native frame (va_start, alloca, setjmp or a computed goto)",
     "Move that part into a function of its own."},
    {"none", "it lies under too many inlined C++ frames",
     "Bound the recursion of the interpreter's functions."},
    {"", "its target varies too much, or the translator never saw it",
     "Have fewer targets at this call, and put them among the interpreter's SOURCES."},
});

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
     "Make calls cheaper: put the entry's merge point before the Frame is made, and keep few "
     "values alive across it."},
    {"never_inline", "the driver's never_inline says so", "Have never_inline return false for it."},
    {"", "its greens vary too much to be promoted", "Have fewer callees at this call."},
});

template <class Reasons>
const Reason& reason_for(const Reasons& reasons, std::string_view key) {
  return *std::ranges::find(reasons.begin(), reasons.end() - 1, key, &Reason::key);
}

Finding residual_call(const Function& callee, const Operation& call) {
  const Reason& reason = reason_for(reasons_for_cpp, callee.opacity);
  const bool is_all_constant =
      call.arguments.size() > 1 && std::ranges::none_of(call.arguments, &Term::is_variable);
  return {.kind = "residual_call",
          .title = callee.name.empty() ? "An indirect call stays a call"
                                       : fmt::format("{} stays a call", short_name(callee)),
          .cause = fmt::format("It was not inlined because {}.{}", reason.cause,
                               is_all_constant ? " All its arguments are constants." : ""),
          .cure = std::string(reason.cure)};
}

Finding guest_call(const Anchor& callee, std::string_view remark) {
  const Reason& reason = reason_for(reasons_for_guest, remark);
  return {.kind = "guest_call",
          .title = fmt::format("{} is called, not inlined",
                               callee.guest.empty() ? "A guest function" : callee.guest),
          .cause = fmt::format("It was not inlined because {}.", reason.cause),
          .cure = std::string(reason.cure)};
}

}  // namespace

void detect_calls(Diagnosis& diagnosis) {
  const Log& log = diagnosis.log;
  for (const auto& [id, trace] : log.traces) {
    for (const Line& line : trace.lines) {
      if (line.time.total() == 0 || line.remark == "tracelet") {
        continue;
      }
      const Operation operation(line.text);
      const Function& callee = log.functions(line.function);
      Finding finding;
      if (operation.opcode == "call_portal" || line.remark == "variable_greens") {
        finding = guest_call(log.anchors(line.anchor), line.remark);
      } else if (operation.opcode == "call" && callee.role.empty()) {
        finding = residual_call(callee, operation);
        finding.related = {{"callee", log.sources(callee.source)}};
      } else {
        continue;
      }
      finding.seconds = diagnosis.claim_line(line);
      diagnosis.report_at(line, std::move(finding));
    }
  }
}

}  // namespace weft::inspect
