// What compiled code asks of the engine, through the functions of its context.
#include "jitcode/hooks.hpp"
#include "runtime/engine.hpp"
#include "support/guest_state.hpp"
#include "support/messages.hpp"

namespace weft::runtime {
namespace {

/// The run time waits in this segment, below all its compiled code.
[[gnu::always_inline]] inline void note_stack_bottom(ir::StackSegment& segment) {
  segment.bottom = __builtin_frame_address(0);
  segment.innermost_unit = nullptr;
}

}  // namespace

using ir::Word;
using tracer::TaggedLink;

void Engine::offer_services() {
  complete_call = [](Context* context, ir::StackSegment* segment, ir::Link* stopped_at) {
    auto& engine = static_cast<Engine&>(*context);
    note_stack_bottom(*segment);
    void* exception = support::exiting_if_out_of_memory(
        [&] { return engine.run_to_end(engine.take_over({stopped_at, 0})); });
    return ir::Completion{exception, engine.slots[0]};
  };
  vacate_room = [](Context* context, ir::Room* room, ir::Link* stopped_at) {
    auto& engine = static_cast<Engine&>(*context);
    if (static_cast<TaggedLink*>(stopped_at)->tag == TaggedLink::Tag::Anchor) {
      return ir::Outcome{stopped_at, 0};
    }
    note_stack_bottom(*room->segment);
    engine.stopped_.stop =
        support::exiting_if_out_of_memory([&] { return engine.take_over({stopped_at, 0}, room); });
    return ir::Outcome{&engine.stopped_, 0};
  };
  check_classes = [](Context* context, ir::ClassCheck* check) {
    check->epoch = context->epoch;
    if (const auto object = static_cast<tracer::FoldedClasses*>(check)->find_changed()) {
      weft_thaw(*object, "", 0);
    }
  };
  take_remote_thaws = [](Context* context) {
    support::exiting_if_out_of_memory(
        [&] { static_cast<Engine&>(*context).invalidate_for_remote_thaws(); });
  };
  thaw = [](Context* context, Word owner, std::uint32_t source) {
    const auto& traced = static_cast<Engine&>(*context).interpreters_;
    const jitcode::Image& image = *traced.begin()->first;
    const jitcode::SourceLine& place = image.sources[traced.size() == 1 ? source : 0];
    weft_thaw(owner, image.string(place.file), place.line);
  };
  poll = [](Context* context, const void* unit) {
    auto& engine = static_cast<Engine&>(*context);
    Fragment& fragment = *static_cast<const Unit*>(unit)->members.front();
    const support::SavedGuestState guest_state;
    engine.budget_.earn_from(fragment);
    support::exiting_if_out_of_memory([&] {
      engine.cache_.install_finished();
      if (engine.cache_.is_ripe(fragment) && engine.budget_.affords_tier2()) {
        engine.cache_.optimize_around(fragment);
      }
    });
  };
}

}  // namespace weft::runtime
