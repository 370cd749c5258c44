// Guest calls that a trace cannot follow, for want of the hints about them or about their frames.
// The direct cost is a few guards and loads. But the trace also ends early, or loses track of the
// guest's variables, so the objects in those have to be made.
#include <fmt/format.h>

#include <algorithm>

#include "detectors/detectors.hpp"
#include "detectors/watched.hpp"

namespace weft::inspect {
namespace {

/// Returns the load of a pointer through which the trace then reaches the guest's stack, or null.
/// Only one counts that hints could spare: within a guest call that this trace has begun, and
/// before any call of C++ that may move the stack.
const Line* load_of_stack_pointer(const Log& log, const Trace& trace) {
  std::map<std::string_view, const Line*> loads;
  std::size_t least_depth = SIZE_MAX;
  for (const Line& line : trace.lines) {
    const Operation operation(line.text);
    if (operation.opcode.starts_with("call") && operation.has_flag("reenters")) {
      break;
    }
    const auto base = loads.find(operation.argument(0).word);
    if (base != loads.end() && operation.has_flag("in_stack")) {
      return base->second;
    }
    const std::size_t depth = line.frame != 0 ? log.stack_of(line.frame).size() : least_depth;
    least_depth = std::min(least_depth, depth);
    if (operation.opcode == "load" && depth > least_depth) {
      loads.emplace(operation.result.word, &line);
    } else if (operation.opcode == "add" && base != loads.end()) {
      loads.emplace(operation.result.word, base->second);
    }
  }
  return nullptr;
}

Finding lost_frame(Diagnosis& diagnosis, const Line& load) {
  const std::string pointer = diagnosis.quote(load, "a pointer");
  return {
      .kind = "lost_frame",
      .title = "The trace loses track of the guest's variables",
      .cause = fmt::format("It reads {} from memory, and cannot tell how that lies to the pointer "
                           "into the stack that it had before.",
                           pointer),
      .cure = fmt::format(
          "After the merge point, tie each of the loop's variables to the VM's field for it with "
          "weft_assume, so that {} is known. At a call, weft_assume that the new frame's caller "
          "is the old one, and add weft_assume_nested (docs/existing-interpreters.md, step 4).",
          pointer),
      .source = diagnosis.log.sources(load.source)};
}

void examine_frames(Diagnosis& diagnosis, const Trace& trace) {
  const Id merge_point = diagnosis.log.anchors(trace.anchor).source;
  for (const Exit& exit : trace.exits) {
    const Line& guard = trace.lines[exit.line];
    if (exit.kind != "value" || guard.source != merge_point) {
      continue;
    }
    if (std::optional<Finding> finding = unmarked_guest_calls(diagnosis, merge_point)) {
      diagnosis.add_hindrance(trace, *finding, false);
      finding->seconds = diagnosis.claim_line(guard) + diagnosis.claim_blackhole(trace, exit);
      diagnosis.report_at(guard, std::move(*finding));
    }
  }
  if (const Line* load = load_of_stack_pointer(diagnosis.log, trace)) {
    diagnosis.add_hindrance(trace, lost_frame(diagnosis, *load), false);
  }
  // Each access to a frame of unknown size goes to memory, as do those to the frames above it.
  for (const Line& line : trace.lines) {
    if (fills_slots(diagnosis.log, line) &&
        line.text.find("alias=frame_slot") != std::string::npos) {
      const std::vector<WatchedArgument> arguments = arguments_of(diagnosis.log, line);
      if (!arguments.empty() && arguments.front().may_be_promoted()) {
        Finding finding = residual_call(diagnosis, line);
        finding.source =
            finding.source.line != 0 ? finding.source : diagnosis.log.sources(line.source);
        diagnosis.add_hindrance(trace, std::move(finding), true);
      }
    }
  }
}

}  // namespace

std::optional<Finding> unmarked_guest_calls(const Diagnosis& diagnosis, Id merge_point) {
  const MergePoint& point = diagnosis.log.evidence.merge_points(merge_point);
  // A portal that calls itself needs neither hint, and its callees have frames of their own.
  const auto is_inlined = [](const auto& each) { return each.second.caller != 0; };
  if (point.portal.empty() || (!point.guest_calls.empty() && !point.guest_returns.empty()) ||
      (point.guest_calls.empty() && point.guest_returns.empty() &&
       std::ranges::any_of(diagnosis.log.frames, is_inlined))) {
    return std::nullopt;
  }
  const std::string_view prefix = diagnosis.is_in_c(merge_point) ? "weft_" : "";
  const std::string call = fmt::format("{}guest_call where a guest call enters its callee", prefix);
  const std::string back = fmt::format("{}guest_return where it goes back to its caller", prefix);
  return Finding{
      .kind = "unmarked_guest_calls",
      .title = "Guest calls and returns are taken for jumps",
      .cause = fmt::format("The greens get their values at run time, as at a call or a return, and "
                           "{} lacks a hint for that. So a trace cannot match returns with calls.",
                           point.portal),
      .cure = fmt::format("In {}, call {}. A computed jump needs no hint.", point.portal,
                          !point.guest_calls.empty()     ? back
                          : !point.guest_returns.empty() ? call
                                                         : call + ", and " + back),
      .source = diagnosis.log.sources(merge_point)};
}

void detect_lost_frames(Diagnosis& diagnosis) {
  for (const auto& [id, trace] : diagnosis.log.traces) {
    if (trace.running_seconds() > 0 && !trace.is_tracelet) {
      examine_frames(diagnosis, trace);
    }
  }
}

}  // namespace weft::inspect
