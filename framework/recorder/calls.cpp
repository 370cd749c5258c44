// How the recorder treats calls and returns.
#include <algorithm>

#include "recorder/recorder.hpp"
#include "support/allocator.hpp"

namespace weft::recorder {

using ir::Flag;
using ir::Opcode;
using ir::Operation;
using ir::Type;
using ir::Value;
using jitcode::CallHint;
using jitcode::Function;
using jitcode::Opacity;

namespace {

bool has_unseen_effects(const Function& callee) {
  return callee.allocates && support::has_own_allocator();
}

}  // namespace

void Recorder::call(const Instruction& instruction) {
  const Function* callee = jitcode::is_constant(instruction.a)
                               ? assignment_.program.function_of(instruction.a)
                               : nullptr;
  callee =
      callee != nullptr ? callee : assignment_.program.function_at(machine_.word(instruction.a));
  // A guard on the target pays only if something is known of that function.
  if (callee != nullptr && !promote(instruction.a)) {
    callee = nullptr;
  }
  if (instruction.is_tail_call && follow_tail_call(instruction, callee)) {
    return;
  }
  if (callee != nullptr && is_primitive(instruction, *callee)) {
    call_primitive(instruction, assignment_.primitives.of(*callee));
  } else if (callee != nullptr && may_inline(instruction, *callee)) {
    inline_call(instruction, *callee);
  } else {
    residual_call(instruction, callee);
  }
}

bool Recorder::is_primitive(const Instruction& call, const Function& callee) const {
  if (has_unseen_effects(callee)) {
    return false;
  }
  if (callee.role != ir::Role::New) {
    return callee.role != ir::Role::None;
  }
  const Value bytes = builder_.value(image_.lists[call.list].back());
  return bytes.is_constant() && bytes.bits() <= assignment_.guide.parameters().largest_delayed_new;
}

bool Recorder::may_inline(const Instruction& call, const Function& callee) const {
  // A handler's loop is traced like a portal's, since a call of it might never come back.
  const std::span<const Frame> frames = machine_.frames();
  const Instruction& asked = call.hint == CallHint::OwnLoop && frames.size() > 1
                                 ? frames[frames.size() - 2].next[-1]
                                 : call;
  const bool may_loop = asked.hint == CallHint::LookInside ||
                        (call.is_tail_call && callee.effects.has(Flag::Reenters));
  const bool is_wanted =
      callee.opacity == Opacity::None || (callee.opacity == Opacity::Loop && may_loop);
  return is_wanted && callee.code.count != 0 && callee.parameter_count == call.list.count &&
         frames.size() < assignment_.guide.parameters().deepest_inlining;
}

void Recorder::inline_call(const Instruction& call, const Function& callee) {
  ir::Arguments arguments;
  builder_.append_values(call.list, arguments);
  bind_results(call, {}, Value::word(0));  // They are live in the snapshots within the callee.
  machine_.step_into(callee);
  bind_parameters(arguments);
}

/// The handlers of an interpreter may tail-call each other without end, so they share one frame.
/// Returns false if an ordinary call will do.
bool Recorder::follow_tail_call(const Instruction& call, const Function* callee) {
  if (callee != nullptr && !callee->effects.has(Flag::Reenters)) {
    return false;
  }
  const bool is_outermost = machine_.frames().size() == 1;
  if (callee != nullptr && may_inline(call, *callee) &&
      !(is_outermost && callee->has_lasting_locals)) {
    ir::Arguments arguments;
    builder_.append_values(call.list, arguments);
    machine_.jump_into(*callee);
    bind_parameters(arguments);
    return true;
  }
  if (is_outermost) {
    leave_to_blackhole(GuardKind::Final);  // Which leaves the call to native code.
  }
  return is_outermost;
}

void Recorder::bind_parameters(const ir::Arguments& arguments) {
  builder_.make_room_for_frame();
  for (std::size_t index = 0; index < arguments.size(); ++index) {
    builder_.bind(static_cast<jitcode::Operand>(index), arguments[index]);
  }
}

void Recorder::call_primitive(const Instruction& call, const ir::Primitive& primitive) {
  ir::Arguments arguments;
  builder_.append_values(call.list, arguments);
  Operation operation = primitive.call(arguments);
  step();
  if (primitive.role == ir::Role::New && !primitive.is_authors &&
      machine_.word(call.result + 1) != 0) {
    give_up(AbortReason::OutOfMemory);
    return;
  }
  // A box that is an object stays a virtual: as a constant, nothing would keep it alive.
  const ir::Word result = machine_.word(call.result);
  const bool folds = operation.flags.has(Flag::Elidable) &&
                     std::ranges::all_of(arguments, &Value::is_constant) &&
                     (primitive.role != ir::Role::Box || !ir::is_address(result));
  const Type type = operation.type();
  bind_results(call, {folds ? constant(type, result) : builder_.record(std::move(operation), type)},
               Value::word(0));
}

void Recorder::residual_call(const Instruction& call, const Function* callee) {
  const jitcode::Signature& signature = image_.signatures[call.index];
  Operation operation{.opcode = Opcode::Call,
                      .arguments = {builder_.value(call.a)},
                      .address = image_.constant(signature.thunk),
                      .alias = callee != nullptr ? callee->writes : ir::any_memory,
                      .flags = callee != nullptr ? callee->effects : ir::Flags{Flag::Throws}};
  builder_.append_values(call.list, operation.arguments);
  ir::Flags& flags = operation.flags;
  if (callee == nullptr || has_unseen_effects(*callee)) {
    operation.alias = ir::any_memory;
    flags |= {Flag::Invalidates, Flag::Reenters, Flag::UsesFrames,
              call.may_collect ? Flag::Collects : Flag::MightCollect};
  }
  flags.set(Flag::Throws, flags.has(Flag::Throws) && call.may_throw);
  flags.set(Flag::Elidable, flags.has(Flag::Elidable) && call.hint != CallHint::PassesLocal);
  flags.set(Flag::Direct, signature.is_plain && !flags.has(Flag::Throws));
  const bool never_returns =
      (&call + 1)->kind == jitcode::Kind::Unreachable ||
      (callee != nullptr && callee->opacity == Opacity::NoReturn && !flags.has(Flag::Throws));
  if (!never_returns) {
    pending_call_ = {std::move(operation), callee};
    return;
  }
  // It leaves by longjmp, if at all. So the trace is whole, and need not wait for the call.
  builder_.record(std::move(operation), Type::I1);
  builder_.record({.opcode = Opcode::Finish});
  is_done_ = true;
}

/// The machine has just made the call.
void Recorder::finish_call(PendingCall pending) {
  auto& [operation, callee] = pending;
  const Instruction& call = machine_.frame().next[-1];
  forget_ended_callers();
  const jitcode::Signature& signature = image_.signatures[call.index];
  const ir::Flags flags = operation.flags;
  const bool has_returned = machine_.word(call.result + signature.result_count) == 0;
  const bool is_elided = flags.has(Flag::Elidable) && has_returned &&
                         std::ranges::all_of(operation.arguments, &Value::is_constant);
  const bool folds = is_elided || (flags.has(Flag::Conditional) && operation.right().is(0));
  ir::Arguments folded;
  for (int index = 0; folds && index < signature.result_count; ++index) {
    folded.push_back(constant(signature.results.at(index), machine_.word(call.result + index)));
  }
  if (assignment_.checker != nullptr && callee != nullptr && flags.has(Flag::Elidable) &&
      callee->opacity == Opacity::Elidable) {
    record_checked_call(std::move(operation), call, *callee, folded);
  } else if (!folds) {
    record_call(std::move(operation), call);
  }
  if (folds) {
    bind_results(call, folded, Value::word(0));
  }
}

void Recorder::record_checked_call(Operation operation, const Instruction& call,
                                   const Function& callee, const ir::Arguments& folded) {
  const ir::Arguments arguments(operation.arguments.begin() + 1, operation.arguments.end());
  operation.flags.set(Flag::Elidable, false);
  record_call(std::move(operation), call);
  const int count = image_.signatures[call.index].result_count;
  ir::Arguments results;
  for (int index = 0; index < count; ++index) {
    results.push_back(builder_.value(call.result + index));
  }
  assignment_.checker->check_result(builder_, callee, arguments, results, folded,
                                    builder_.value(call.result + count));
}

/// Records a call that the machine has just made for the instruction `call`.
void Recorder::record_call(Operation&& operation, const Instruction& call) {
  const jitcode::Signature& signature = image_.signatures[call.index];
  const ir::Flags flags = operation.flags;
  operation.size = signature.result_count;
  classes_ = may_run_unseen_code(operation) ? nullptr : classes_;
  const Value first = builder_.record(std::move(operation),
                                      signature.result_count > 0 ? signature.results[0] : Type::I1);
  ir::Arguments results{first};
  for (int index = 1; index < signature.result_count; ++index) {
    results.push_back(
        builder_.record({.opcode = Opcode::Result, .arguments = {first}, .offset = index},
                        signature.results.at(index)));
  }
  const bool throws = flags.has(Flag::Throws) && call.may_throw;
  bind_results(call, results,
               throws ? builder_.record(Opcode::Thrown, Type::I64, {first}) : Value::word(0));
  if (flags.has(Flag::Invalidates)) {
    builder_.guard_valid();
  }
}

/// Missing results count as zero, as they do in the machine when a call throws.
void Recorder::bind_results(const Instruction& call, const ir::Arguments& results,
                            Value exception) {
  const jitcode::Signature& signature = image_.signatures[call.index];
  for (int index = 0; index < signature.result_count; ++index) {
    builder_.bind(call.result + index, std::cmp_less(index, results.size())
                                           ? results[index]
                                           : Value::constant(signature.results.at(index), 0));
  }
  builder_.bind(call.result + signature.result_count, exception);
}

/// A portal that ends takes with it the guest functions that had not returned within it.
void Recorder::forget_ended_callers() {
  std::erase_if(builder_.callers, [&](const code::GuestCaller& each) {
    return each.frame >= machine_.frames().size();
  });
}

void Recorder::leave_frame(const ir::Arguments& results, Value exception) {
  if (machine_.frames().size() == 1) {
    if (exception.is(0)) {
      builder_.record({.opcode = Opcode::Finish, .arguments = results});
    } else {
      builder_.record({.opcode = Opcode::Leave,
                       .arguments = {exception},
                       .address = ir::word_of(&assignment_.raise)});
    }
    is_done_ = true;
    return;
  }
  step();
  forget_ended_callers();
  bind_results(machine_.frame().next[-1], results, exception);
}

}  // namespace weft::recorder
