// What the tracer does at a merge point: where a trace ends, and which guest calls it inlines.
#include <algorithm>
#include <unordered_map>

#include "tracer/tracer.hpp"

namespace weft::tracer {
namespace {

/// How many traces may run on through a join. Each copy of the code behind it is specialized to its
/// own path, but n conditions in a row would make 2^n of them.
constexpr std::uint32_t most_copies = 2;
/// A short tail, such as the end of a loop's body, costs less to copy than to leave for.
constexpr std::uint32_t short_tail = 40;
constexpr std::uint32_t most_short_copies = 8;

/// How many activations of one guest function a trace may hold.
constexpr std::ptrdiff_t most_recursion = 2;

}  // namespace

using ir::Flag;
using ir::Opcode;
using ir::Value;

void Tracer::merge_point(const Instruction& instruction) {
  const jitcode::Site& site = image_.sites[instruction.index];
  const bool is_outermost = machine_.frames().size() == 1;
  if (!std::ranges::all_of(image_.lists[site.greens], [&](auto green) { return promote(green); })) {
    if (is_outermost) {
      leave_to_blackhole(GuardKind::Final);
    } else {
      recorder_.remark(Remark::VariableGreens);
      call_portal(site, nullptr);
    }
    return;
  }

  Anchor& anchor = machine_.anchor_here();
  if (is_outermost && ends_trace(anchor)) {
    ir::Operation leave{.opcode = Opcode::Leave, .address = ir::word_of<ir::Link>(&anchor)};
    recorder_.append_values(site.reds, leave.arguments);
    recorder_.record(std::move(leave));
    is_done_ = true;
  } else if (const auto reason = is_outermost ? std::nullopt : reason_to_call(anchor)) {
    recorder_.remark(*reason);
    call_portal(site, &anchor);
  } else {
    Frame& frame = machine_.frame();
    frame.entered_at = frame.entered_at != 0 ? frame.entered_at : anchor.id;
    frame.position = anchor.id;
    ++frame.next;
  }
  has_promoted_ = false;
}

bool Tracer::ends_trace(Anchor& anchor) {
  const Frame& frame = machine_.frame();
  if (frame.took_back_edge || anchor.id == frame.entered_at ||
      anchor.last_visitor == assignment_.id) {
    anchor.is_loop = true;
    return true;
  }
  // The ways through one instruction, such as a call of one of several methods, join behind it.
  const bool comes_another_way =
      (assignment_.is_bridge && passed_.empty()) || anchor.predecessor != frame.position;
  anchor.is_join = anchor.is_join || (anchor.visits > 0 && comes_another_way);
  const std::uint32_t copies = anchor.tail < short_tail ? most_short_copies : most_copies;
  if (anchor.has_trace || (anchor.is_join && anchor.visits >= copies) ||
      recorder_.length() > assignment_.limit / 2) {
    return true;
  }
  anchor.predecessor = frame.position;
  anchor.last_visitor = assignment_.id;
  anchor.heat = 0;
  ++anchor.visits;
  passed_.emplace_back(&anchor, weight());
  return false;
}

/// Beside a guest call, leaving for a shared tail costs little. So no tail with one is short.
std::size_t Tracer::weight() const { return recorder_.length() + (short_tail * portal_calls_); }

/// Then a bridge calls the rest of it, which all its callers share.
bool Tracer::is_in_branchy_callee() const {
  const AnchorId entry = machine_.frame().entered_at;
  return entry != 0 && machine_.surroundings().anchors[entry].is_too_branchy_to_inline;
}

/// Notes that a guard has chosen this callee, and answers whether others were chosen here before.
bool Tracer::is_polymorphic_call(const Anchor& callee) {
  if (!has_promoted_) {
    return false;  // Where a shared helper is inlined, its callee is often known.
  }
  Anchors& anchors = machine_.surroundings().anchors;
  Anchor& call = anchors[machine_.frame().position];
  const AnchorId before = std::exchange(call.callee, callee.id);
  call.is_polymorphic_call |= before != 0 && before != callee.id;
  if (const AnchorId caller = innermost_entry(machine_.frames())) {
    anchors[caller].has_polymorphic_call |= call.is_polymorphic_call;
  }
  return call.is_polymorphic_call;
}

/// A callee is inlined up to its first back edge. The loop has code of its own, which is called.
std::optional<Remark> Tracer::reason_to_call(Anchor& anchor) {
  const Frame& frame = machine_.frame();
  if (frame.entered_at != 0) {
    // Without can_enter_jit, only coming round again shows a back edge.
    const bool came_round = frame.took_back_edge || anchor.id == frame.entered_at ||
                            anchor.id == frame.position ||
                            (anchor.site->always_counts && anchor.last_visitor == assignment_.id);
    anchor.last_visitor = assignment_.id;
    anchor.is_loop = anchor.is_loop || came_round;
    if (came_round || (anchor.is_loop && anchor.has_trace)) {
      return Remark::GuestLoop;
    }
    return is_in_branchy_callee() ? std::optional(Remark::TooBranchy) : std::nullopt;
  }
  // Each callee of the one call would get a bridge for each callee of the other.
  if (is_polymorphic_call(anchor) && anchor.has_polymorphic_call) {
    return Remark::Polymorphic;
  }
  if (anchor.is_loop) {
    return Remark::GuestLoop;
  }
  if (anchor.is_too_large_to_inline) {
    return Remark::TooLarge;
  }
  if (anchor.is_too_branchy_to_inline) {
    return Remark::TooBranchy;
  }
  if (std::ranges::count(machine_.frames(), anchor.id, &Frame::entered_at) >= most_recursion) {
    return Remark::Recursion;
  }
  const detail::DriverInfo& driver = anchor.driver();
  return driver.never_inline(driver, anchor.greens.data()) ? std::optional(Remark::NeverInline)
                                                           : std::nullopt;
}

/// Without an anchor the greens are not constants, and the run time looks it up at each call.
/// It also counts the call, since native code goes on behind the merge point and its counter.
void Tracer::call_portal(const jitcode::Site& site, Anchor* anchor) {
  ir::Operation operation{
      .opcode = Opcode::CallPortal,
      .address = ir::word_of<ir::Link>(anchor),
      .flags = {Flag::Throws, Flag::Invalidates, Flag::Reenters, Flag::UsesFrames}};
  for (const Flag flag : {Flag::Collects, Flag::MightCollect}) {
    operation.flags.set(flag, image_.functions[site.function].effects.has(flag));
  }
  if (anchor == nullptr) {
    operation.opcode = Opcode::Call;
    operation.address = reinterpret_cast<ir::Word>(machine_.surroundings().run_portal);
    operation.arguments = {Value::word(ir::word_of(&image_)),
                           Value::word(machine_.frame().next->index), Value::word(1)};
    recorder_.append_values(site.greens, operation.arguments);
  }
  recorder_.append_values(site.reds, operation.arguments);
  ++portal_calls_;
  pending_call_ = {std::move(operation), nullptr};
}

/// The inlined guest function that has made the most guards, with its own callees.
Anchor* Tracer::largest_callee() {
  std::unordered_map<AnchorId, std::size_t> guards;
  for (const ResumePoint& resume : recorder_.resume_points) {
    for (const Frame& frame : std::span(resume.frames).subspan(1)) {
      ++guards[frame.entered_at];
    }
  }
  Anchor* largest = nullptr;
  for (const auto& [id, count] : guards) {
    Anchor* callee = id != 0 ? &machine_.surroundings().anchors[id] : nullptr;
    if (callee != nullptr && !callee->is_too_large_to_inline &&
        (largest == nullptr ||
         std::pair(count, id) > std::pair(guards[largest->id], largest->id))) {
      largest = callee;
    }
  }
  return largest;
}

}  // namespace weft::tracer
