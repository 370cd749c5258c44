// The engine's side of moving to another thread.
//
// The address of a thread-local is a constant to the recorder, as are those of errno and of the
// thread itself. Each is the result of a pure function without arguments. So a trace that has
// folded such a call is bound to its thread, and all other code may run anywhere.
#include "runtime/engine.hpp"
#include "support/jit_section.hpp"

namespace weft::runtime {
namespace {

bool depends_on_thread(const jitcode::Instruction& call, const jitcode::Function* callee) {
  return callee != nullptr && call.list.count == 0 && callee->effects.has(ir::Flag::Elidable);
}

bool has_thread_locals_in_primitives(const jitcode::Image& image, const jitcode::Program& program) {
  const auto is_bound = [&](const jitcode::Instruction& each) {
    return each.kind == jitcode::Kind::Call && jitcode::is_constant(each.a) &&
           depends_on_thread(each, program.function_at(image.constant(each.a)));
  };
  return std::ranges::any_of(image.functions, [&](const jitcode::Function& function) {
    return function.role != ir::Role::None &&
           std::ranges::any_of(image.code_of(function), is_bound);
  });
}

}  // namespace

Engine::Interpreter::Interpreter(const jitcode::Image& image)
    : program(image),
      primitives(image, program),
      is_bound_to_thread(has_thread_locals_in_primitives(image, program)) {}

Engine::Interpreter& Engine::interpreter_for(code::Trace& trace) {
  std::shared_ptr<Interpreter>& interpreter = interpreters_[&trace.image()];
  if (!interpreter) {
    interpreter = std::make_shared<Interpreter>(trace.image());
  }
  trace.primitives = interpreter;
  if (interpreter->is_bound_to_thread) {
    trace.is_bound_to_thread = has_bound_traces_ = true;
  }
  return *interpreter;
}

/// The machine is about to make a call for a recording.
void Engine::note_use_of_thread(code::Trace& trace, const Machine& machine) {
  const jitcode::Instruction& call = *machine.frame().next;
  if (call.kind != jitcode::Kind::Call || call.list.count != 0) {
    return;
  }
  const jitcode::Program& program = interpreters_.at(&trace.image())->program;
  if (depends_on_thread(call, program.function_at(machine.word(call.a)))) {
    trace.is_bound_to_thread = has_bound_traces_ = true;
  }
}

void Engine::join_thread(bool has_moved) {
  journal_.join_thread();
  if (!has_moved || !std::exchange(has_bound_traces_, false)) {
    return;
  }
  const support::JitSection section;
  invalidation::Dependents bound;
  const auto invalidate_if_bound = [&](code::Trace& trace) {
    if (trace.is_bound_to_thread && !std::exchange(trace.invalidated, true)) {
      bound.push_back(trace.shared_from_this());
    }
  };
  for (const code::Trace* each : cache_.live_traces()) {
    invalidate_if_bound(*cache_.find(each->id()));
  }
  for (const std::unique_ptr<Recording>& each : recordings_) {
    invalidate_if_bound(*each->trace);
  }
  for (auto& [image, interpreter] : interpreters_) {
    if (interpreter->is_bound_to_thread) {
      interpreter = std::make_shared<Interpreter>(*image);
      frozen_.thaw_all(bound);  // A heap freezes a thread-local, which may soon be freed.
    }
  }
  discard(bound, {"thread_changed"});
}

}  // namespace weft::runtime
