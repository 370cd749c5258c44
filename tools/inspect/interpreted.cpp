#include "interpreted.hpp"

#include "natives.hpp"

namespace weft::inspect {
namespace {

/// A loop that is counted comes back to the run time every 256 rounds, which is far sooner.
constexpr double longest_counted_stretch = 0.030;
/// Code that runs less often is simply cold, and no threshold would help it.
constexpr std::uint64_t fewest_lukewarm_arrivals = 50;
constexpr std::size_t fewest_discards = 3;

}  // namespace

const NoCodeName& name_of(NoCode reason) {
  static constexpr auto names = std::to_array<NoCodeName>({
      {"off", "the JIT is off"},
      {"uncounted", "nothing counts toward a trace"},
      {"aborted", "its recordings were abandoned"},
      {"discarded", "its code was thrown away"},
      {"held_back", "it waited for the budget"},
      {"below_threshold", "it stayed below its threshold"},
      {"cold", "it seldom ran"},
      {"waiting", "it got code later"},
      {"cut_off", "it had none when the log ends"},
      {"in_call", "it is C++ that compiled code called"},
      {"around_code", "it is the caller of compiled code"},
      {"outside_guest", "it is not guest code"},
  });
  return names.at(static_cast<std::size_t>(reason));
}

Interpreted::Interpreted(const Log& log) : log_(log) {
  for (const auto& [id, trace] : log.traces) {
    if (trace.parent == 0) {
      traced_.insert(trace.anchor);
      discards_[trace.anchor] += trace.discarded_at && !trace.is_outgrown ? 1 : 0;
    }
  }
  for (const Abort& abort : log.aborts) {
    if (abort.parent == 0 && abort.reason != "over_budget" && abort.reason != "diverged") {
      aborted_.insert(abort.anchor);
    }
  }
  // A trace's outermost function counts as entered where the trace began, so an inlined one is
  // best.
  for (const auto& [id, frame] : log.frames) {
    if (frame.caller != 0) {
      entries_.emplace(frame.guest, &frame.entered);
    }
  }
}

NoCode Interpreted::reason(const Cost& cost) const {
  if (log_.is_off) {
    return NoCode::Off;
  }
  if (cost.subject == 0) {
    return cost.trace != 0                        ? NoCode::InCall
           : NativeStack(log_, cost).has_portal() ? NoCode::AroundCode
                                                  : NoCode::OutsideGuest;
  }
  if (log_.evidence.stretch_seconds(cost.stretch) > longest_counted_stretch) {
    return NoCode::Uncounted;
  }
  if (aborted_.contains(cost.subject)) {
    return NoCode::Aborted;
  }
  if (discards_(cost.subject) >= fewest_discards) {
    return NoCode::Discarded;
  }
  // If this holds, code stayed lukewarm because the budget stopped the counting.
  if (log_.held_back_seconds > log_.split.of(Activity::Interpreter) / 2) {
    return NoCode::HeldBack;
  }
  if (traced_.contains(cost.subject)) {
    return NoCode::Waiting;
  }
  const std::uint64_t arrivals = log_.anchors(cost.subject).arrivals.value_or(0);
  return !log_.is_complete                     ? NoCode::CutOff
         : arrivals < fewest_lukewarm_arrivals ? NoCode::Cold
                                               : NoCode::BelowThreshold;
}

const std::string& Interpreted::function(const Cost& cost) const {
  const std::string& position = log_.anchors(cost.subject).guest;
  const auto found = entries_.find(position);
  return found != entries_.end() ? *found->second : position;
}

}  // namespace weft::inspect
