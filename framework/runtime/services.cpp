// What compiled code asks of the engine, through the functions of its context.
#include "jitcode/hooks.hpp"
#include "runtime/engine.hpp"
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

/// Compiled code only ever gets the context of the engine that runs it.
Engine& Engine::of(ir::Context* context) {
  auto& engine = static_cast<Engine&>(*context);
  assert(&engine.surroundings_.context == context);
  return engine;
}

void Engine::offer_services() {
  complete_call = [](Context* context, ir::StackSegment* segment, ir::Link* stopped_at) {
    Engine& engine = of(context);
    note_stack_bottom(*segment);
    void* exception =
        support::exiting_if_out_of_memory([&] { return engine.complete(*stopped_at); });
    return ir::Completion{exception, engine.slots[0]};
  };
  vacate_room = [](Context* context, ir::Room* room, ir::Link* stopped_at) {
    Engine& engine = of(context);
    if (Location::is_class_of(code::tagged(*stopped_at))) {
      return ir::Outcome{stopped_at, 0};
    }
    note_stack_bottom(*room->segment);
    engine.stopped_.stop =
        support::exiting_if_out_of_memory([&] { return engine.take_over({stopped_at, 0}, room); });
    return ir::Outcome{&engine.stopped_, 0};
  };
  check_classes = [](Context* context, ir::ClassCheck* check) {
    check->epoch = context->epoch;
    if (const auto object = static_cast<invalidation::FoldedClasses*>(check)->find_changed()) {
      weft_report_write(*object, "", 0);
    }
  };
  take_remote_writes = [](Context* context) {
    support::exiting_if_out_of_memory([&] { of(context).catch_up(); });
  };
  thaw = [](Context* context, Word owner, std::uint32_t source) {
    const auto& traced = of(context).interpreters_;
    const jitcode::Image& image = *traced.begin()->first;
    const jitcode::SourceLine& line = image.sources[traced.size() == 1 ? source : 0];
    weft_report_write(owner, image.string(line.file), line.line);
  };
  poll = [](Context* context, const void* unit) {
    code::Trace& trace = *static_cast<const code::Unit*>(unit)->members.front();
    support::exiting_if_out_of_memory([&] { of(context).handle_poll(trace); });
  };
}

}  // namespace weft::runtime
