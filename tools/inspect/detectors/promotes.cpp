// A promoted value that varies. Each frequent value gets a bridge, which begins with the same guard
// for the next value, so the fault shows as a chain of bridges.
#include <fmt/format.h>

#include <algorithm>

#include "detectors/detectors.hpp"

namespace weft::inspect {
namespace {

/// A shorter chain is no fault, since `promote` is meant for a value that takes a few forms.
constexpr std::size_t fewest_unstable_values = 5;

struct Chain {
  std::vector<std::pair<const Trace*, const Exit*>> guards;
  const Trace* for_any_value = nullptr;
};

Chain chain_from(const Log& log, const Trace& trace, const Exit& first) {
  const Line& head = trace.lines[first.line];
  Chain chain{{{&trace, &first}}};
  while (!chain.guards.back().second->bridges.empty()) {
    const Trace& bridge = log.traces(chain.guards.back().second->bridges.back());
    if (bridge.serves_any_value) {
      chain.for_any_value = &bridge;
      break;
    }
    if (bridge.exits.empty() || bridge.exits[0].kind != "value" ||
        bridge.lines[bridge.exits[0].line].source != head.source) {
      break;
    }
    chain.guards.emplace_back(&bridge, bridge.exits.data());
  }
  return chain;
}

/// Claims the time of a guard, its bridges and the line after it. That line counts because a sample
/// tends to land just behind a slow instruction, such as a mispredicted branch.
double claim_guard(Diagnosis& diagnosis, const Trace& trace, const Exit& exit) {
  double seconds =
      diagnosis.claim_blackhole(trace, exit) + diagnosis.claim_line(trace.lines[exit.line]);
  if (exit.line + 1 < trace.lines.size() && trace.lines[exit.line + 1].time.called == 0) {
    seconds += diagnosis.claim_line(trace.lines[exit.line + 1]);
  }
  for (const Id bridge : exit.bridges) {
    seconds += diagnosis.claim_recording(bridge);
  }
  return seconds;
}

/// Claims the time of the lines that would have folded, had the value been a constant.
double claim_unfolded(Diagnosis& diagnosis, const Trace& bridge, Id frame) {
  double seconds = 0;
  for (const Line& line : bridge.lines) {
    const bool is_elidable = diagnosis.log.functions(line.function).opacity == "elidable";
    if (line.frame == frame && (line.remark == "variable_owner" || is_elidable)) {
      seconds += diagnosis.claim_line(line);
    }
  }
  return seconds;
}

bool is_merge_point(const Log& log, Id source) {
  return std::ranges::any_of(log.anchors,
                             [&](const auto& each) { return each.second.source == source; });
}

void report_chain(Diagnosis& diagnosis, const Chain& chain, const Line& head) {
  double seconds = chain.for_any_value != nullptr
                       ? claim_unfolded(diagnosis, *chain.for_any_value, head.frame)
                       : 0;
  for (const auto& [trace, exit] : chain.guards) {
    seconds += claim_guard(diagnosis, *trace, *exit);
  }
  const Log& log = diagnosis.log;
  const std::string tests =
      fmt::format("tested against {}, one after another{}. The first test failed at least {}.",
                  count_text(chain.guards.size(), "value"),
                  chain.for_any_value != nullptr ? ", and then left variable" : "",
                  count_text(log.failures_of(*chain.guards[0].second), "time"));
  Finding finding{.kind = "unstable_promote",
                  .title = "A promoted value keeps changing",
                  .cause = "It is " + tests,
                  .cure =
                      "Drop the promote, or promote something that varies less, such as a class "
                      "in place of an object. A virtual or indirect call promotes its target by "
                      "itself, and a promoted callee is worth its tests."};
  if (std::optional<Finding> unmarked = unmarked_guest_calls(diagnosis, head.source)) {
    finding = std::move(*unmarked);
  } else if (is_merge_point(log, head.source)) {
    finding = {.kind = "varying_greens",
               .title = "The guest goes on at one of many places",
               .cause = "As after a return to many call sites, the greens are " + tests,
               .cure =
                   "None is needed for returns and computed jumps: past a few values, compiled "
                   "code looks the place up. Drop any green that does not name a place."};
  }
  finding.seconds = seconds;
  diagnosis.report_at(head, std::move(finding));
}

}  // namespace

void detect_unstable_promotes(Diagnosis& diagnosis) {
  std::set<const Exit*> chained;
  for (const auto& [id, trace] : diagnosis.log.traces) {
    for (const Exit& exit : trace.exits) {
      if (exit.kind != "value" || chained.contains(&exit)) {
        continue;
      }
      const Chain chain = chain_from(diagnosis.log, trace, exit);
      for (const auto& [owner, guard] : chain.guards) {
        chained.insert(guard);
      }
      if (chain.for_any_value != nullptr || chain.guards.size() >= fewest_unstable_values) {
        report_chain(diagnosis, chain, trace.lines[exit.line]);
      }
    }
  }
}

}  // namespace weft::inspect
