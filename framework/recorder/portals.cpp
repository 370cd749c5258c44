// What the recorder does at a merge point: it goes on, ends the trace, or calls the guest function,
// as the policy's guide says.
#include <algorithm>

#include "recorder/recorder.hpp"

namespace weft::recorder {

using ir::Flag;
using ir::Opcode;
using ir::Value;

void Recorder::merge_point(const Instruction& instruction) {
  const jitcode::Site& site = image_.sites[instruction.index];
  const bool is_outermost = machine_.frames().size() == 1;
  if (!std::ranges::all_of(image_.lists[site.greens], [&](auto green) { return promote(green); })) {
    if (is_outermost) {
      leave_to_blackhole(GuardKind::Final);
    } else {
      builder_.remark(Remark::VariableGreens);
      call_portal(site, nullptr);
    }
    return;
  }

  Location& location = machine_.location_here();
  assignment_.trace->locations.emplace_back(&location);
  if (is_outermost && assignment_.guide.ends_trace(visit_to(location))) {
    ir::Operation leave{.opcode = Opcode::Leave, .address = ir::word_of<ir::Link>(&location)};
    builder_.append_values(site.reds, leave.arguments);
    builder_.record(std::move(leave));
    is_done_ = true;
  } else if (const auto reason = is_outermost ? std::nullopt : reason_to_call(location)) {
    builder_.remark(*reason);
    call_portal(site, &location);
  } else {
    Frame& frame = machine_.frame();
    frame.entered_at = frame.entered_at != 0 ? frame.entered_at : location.id;
    frame.position = location.id;
    ++frame.next;
  }
  has_promoted_ = false;
}

policy::Visit Recorder::visit_to(const Location& location) const {
  const Frame& frame = machine_.frame();
  const std::span<const Frame> frames = machine_.frames();
  const bool is_entry = frame.entered_at == 0;
  return {.location = location.id,
          .previous = frame.position,
          .function = frame.entered_at,
          .caller = code::innermost_entry(frames),
          .activations = static_cast<std::size_t>(
              is_entry ? std::ranges::count(frames, location.id, &Frame::entered_at) : 0),
          .length = builder_.length(),
          .took_back_edge = frame.took_back_edge,
          .marks_back_edges = !location.site->always_counts,
          .has_promoted = has_promoted_};
}

/// Returns nothing if the guest function, or the rest of it, is to be inlined.
std::optional<Remark> Recorder::reason_to_call(const Location& location) {
  if (const auto reason = assignment_.guide.reason_to_call(visit_to(location))) {
    return remark_for(*reason);
  }
  const weft_driver& driver = location.driver();
  const bool is_entry = machine_.frame().entered_at == 0;
  return is_entry && driver.never_inline != nullptr &&
                 driver.never_inline(&driver, location.greens.data()) != 0
             ? std::optional(Remark::NeverInline)
             : std::nullopt;
}

/// Without a location the greens are not constants, and the run time looks it up at each call.
/// It also counts the call, since native code goes on behind the merge point and its counter.
void Recorder::call_portal(const jitcode::Site& site, Location* location) {
  ir::Operation operation{
      .opcode = Opcode::CallPortal,
      .address = ir::word_of<ir::Link>(location),
      .flags = {Flag::Throws, Flag::Invalidates, Flag::Reenters, Flag::UsesFrames}};
  for (const Flag flag : {Flag::Collects, Flag::MightCollect}) {
    operation.flags.set(flag, image_.functions[site.function].effects.has(flag));
  }
  if (location == nullptr) {
    operation.opcode = Opcode::Call;
    operation.address = reinterpret_cast<ir::Word>(machine_.surroundings().run_portal);
    operation.arguments = {Value::word(ir::word_of(&image_)),
                           Value::word(machine_.frame().next->index), Value::word(1)};
    builder_.append_values(site.greens, operation.arguments);
  }
  builder_.append_values(site.reds, operation.arguments);
  assignment_.guide.note_portal_call();
  pending_call_ = {std::move(operation), nullptr};
}

/// Counts the guards within each inlined guest function, with those of its own callees.
std::unordered_map<code::LocationId, std::size_t> Recorder::guards_by_callee() const {
  std::unordered_map<code::LocationId, std::size_t> guards;
  for (const ResumePoint& resume : builder_.resume_points) {
    for (const Frame& frame : std::span(resume.frames).subspan(1)) {
      if (frame.entered_at != 0) {
        ++guards[frame.entered_at];
      }
    }
  }
  return guards;
}

}  // namespace weft::recorder
