// What the recorder does at a merge point: it goes on, ends the trace, or calls the guest function,
// as the policy's guide says.
#include <algorithm>
#include <boost/container_hash/hash.hpp>
#include <utility>

#include "recorder/lookup.hpp"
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
      dispatch(site);
    } else {
      call_portal(site, nullptr);
    }
    return;
  }
  Location& location = machine_.location_here();
  assignment_.trace->locations.emplace_back(&location);
  const auto hand_over = [&] {
    is_outermost ? leave_for(site, location) : call_portal(site, &location);
  };
  if (!follow_guest_calls()) {
    hand_over();
  } else if (is_outermost && builder_.callers.empty()) {
    assignment_.guide.ends_trace(visit_to(location)) ? hand_over() : pass(location);
  } else if (const std::optional<Remark> reason = reason_to_call(location)) {
    builder_.remark(*reason);
    hand_over();
  } else {
    pass(location);
  }
  has_promoted_ = false;
}

void Recorder::pass(const Location& location) {
  Frame& frame = machine_.frame();
  frame.entered_at = frame.entered_at != 0 ? frame.entered_at : location.id;
  frame.position = location.id;
  frame.made_guest_call = false;
  ++frame.next;
}

/// Takes up the guest's calls and returns since the last merge point. Returns false if the guest
/// has gone back to a function that the trace has not come through. That is a join of all its
/// callees' paths, so it gets a tree of its own.
bool Recorder::follow_guest_calls() {
  Frame& frame = machine_.frame();
  std::vector<code::GuestCaller>& callers = builder_.callers;
  const auto index = static_cast<std::uint32_t>(machine_.frames().size() - 1);
  unsigned returns = std::exchange(frame.guest_returns, 0);
  if (frame.entered_at == 0) {
    return true;
  }
  const bool is_tail_call = frame.made_guest_call && returns > 0;
  for (returns -= is_tail_call ? 1 : 0; returns > 0; callers.pop_back()) {
    if (callers.empty() || callers.back().frame != index) {
      assignment_.guide.note_return();
      return false;
    }
    frame.entered_at = callers.back().activation.entered_at;
    frame.position = callers.back().activation.position;
    returns -= callers.back().has_ended ? 0 : 1;
  }
  if (frame.made_guest_call) {
    callers.push_back({{std::exchange(frame.entered_at, 0), frame.position}, index, is_tail_call});
  }
  return true;
}

void Recorder::leave_for(const jitcode::Site& site, Location& location) {
  ir::Operation leave{.opcode = Opcode::Leave, .address = ir::word_of<ir::Link>(&location)};
  builder_.append_values(site.reds, leave.arguments);
  builder_.record(std::move(leave));
  if (!builder_.callers.empty()) {
    assignment_.guide.note_jump_into_callee();
  }
  is_done_ = true;
}

/// Returns the link of the location that the greens turn out to name.
Value Recorder::look_up(const jitcode::Site& site) {
  ir::Arguments greens;
  builder_.append_values(site.greens, greens);
  return record_lookup(builder_, machine_.surroundings().locations.jump_cache(image_, site),
                       greens);
}

void Recorder::dispatch(const jitcode::Site& site) {
  ir::Operation jump{.opcode = Opcode::Dispatch, .arguments = {look_up(site)}};
  builder_.append_values(site.reds, jump.arguments);
  builder_.record(std::move(jump));
  assignment_.guide.note_return();
  is_done_ = true;
}

policy::Visit Recorder::visit_to(const Location& location) const {
  const Frame& frame = machine_.frame();
  const code::Activations all = builder_.activations();
  const bool is_entry = frame.entered_at == 0;
  const std::size_t callers = all.size() - (is_entry ? 0 : 1);
  std::size_t context = 0;
  for (std::size_t index = 0; index < callers; ++index) {
    boost::hash_combine(context, all[index].position);
  }
  return {.location = location.id,
          .previous = frame.position,
          .function = frame.entered_at,
          .caller = all.empty() ? 0 : all.back().entered_at,
          .activations = static_cast<std::size_t>(
              is_entry ? std::ranges::count(all, location.id, &code::Activation::entered_at) : 0),
          .depth = callers,
          .context = context,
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

/// Without a location the greens are not constants, and the code looks it up at each call.
void Recorder::call_portal(const jitcode::Site& site, Location* location) {
  ir::Operation operation{
      .opcode = Opcode::CallPortal,
      .address = ir::word_of<ir::Link>(location),
      .flags = {Flag::Throws, Flag::Invalidates, Flag::Reenters, Flag::UsesFrames}};
  for (const Flag flag : {Flag::Collects, Flag::MightCollect}) {
    operation.flags.set(flag, image_.functions[site.function].effects.has(flag));
  }
  if (location == nullptr) {
    operation.arguments = {look_up(site)};
    builder_.remark(Remark::VariableGreens);
  }
  builder_.append_values(site.reds, operation.arguments);
  assignment_.guide.note_portal_call();
  pending_call_ = {std::move(operation), nullptr};
}

/// Counts the guards within each inlined guest function, with those of its own callees.
std::unordered_map<code::LocationId, std::size_t> Recorder::guards_by_callee() const {
  std::unordered_map<code::LocationId, std::size_t> guards;
  for (const code::Exit& exit : assignment_.trace->exits) {
    const code::Activations all = exit.resume.activations();
    std::for_each(all.begin() + 1, all.end(),
                  [&](code::Activation each) { ++guards[each.entered_at]; });
  }
  return guards;
}

}  // namespace weft::recorder
