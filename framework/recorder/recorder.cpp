#include "recorder/recorder.hpp"

#include <algorithm>

#include "ir/semantics.hpp"

namespace weft::recorder {

using ir::Opcode;
using ir::Type;
using ir::Value;
using ir::Word;
using jitcode::Kind;
using jitcode::Operand;

Recorder::Pause Recorder::advance(support::SavedGuestState& guest_state) {
  guest_state_ = &guest_state;
  if (pending_call_) {
    finish_call(*std::exchange(pending_call_, std::nullopt));
  }
  const Pause pause = record_until_pause();
  guest_state_ = nullptr;
  return pause;
}

void Recorder::step() {
  const Instruction& next = *machine_.frame().next;
  const bool may_use_floats =
      next.kind == Kind::Call || next.kind == Kind::Thaw || next.kind == Kind::Fence ||
      (next.kind == Kind::Compute && (is_float(next.type) || is_float(next.from)));
  if (may_use_floats) {
    guest_state_->lend_to([&] { machine_.step(); });
  } else {
    guest_state_->lend_errno_to([&] { machine_.step(); });
  }
}

Recorder::Pause Recorder::record_until_pause() {
  // Steps that fold record nothing, so the length alone would not stop an endless loop.
  const std::size_t most_steps = assignment_.guide.step_limit();
  const std::size_t length_limit = assignment_.guide.length_limit();
  for (; !is_done_; ++steps_) {
    if (pending_call_) {
      const ir::Flags flags = pending_call_->operation.flags;
      return flags.has(ir::Flag::Elidable) && !flags.has(ir::Flag::Reenters) ? Pause::ForShortCall
                                                                             : Pause::ForCall;
    }
    fold_steps(most_steps);
    if (machine_.missing_local_bytes() != 0) {
      return Pause::ForLocal;
    }
    const Instruction& instruction = *machine_.frame().next;
    builder_.set_origin(instruction);
    const bool is_resumable = instruction.kind == Kind::Branch || instruction.kind == Kind::Call ||
                              instruction.kind == Kind::StoreVolatile;
    if (steps_ > most_steps) {
      give_up(AbortReason::TooManySteps);
    } else if (is_resumable && builder_.length() > length_limit) {
      handle_overflow();
    } else {
      trace(instruction);
    }
  }
  assignment_.guide.finish(builder_.length());
  return Pause::Done;
}

void Recorder::give_up(AbortReason reason) {
  abort_ = Abort{reason, builder_.origin().source};
  is_done_ = true;
}

/// Ends the trace with a guard that always fails.
void Recorder::leave_to_blackhole(GuardKind kind) {
  builder_.guard(Value::boolean(false), Value::boolean(true), kind);
  builder_.record({.opcode = Opcode::Finish});
  is_done_ = true;
}

void Recorder::handle_overflow() {
  if (const code::LocationId callee = assignment_.guide.blame_for_length(guards_by_callee())) {
    give_up(AbortReason::TooLong);
    abort_->callee = machine_.surroundings().locations[callee].serial;
  } else {
    builder_.remark(Remark::Split);
    leave_to_blackhole(GuardKind::Condition);  // A split: the rest will be this guard's bridge.
  }
}

void Recorder::trace(const Instruction& instruction) {
  const auto a = [&] { return builder_.value(instruction.a); };
  switch (instruction.kind) {
    case Kind::Compute: compute(instruction); return;
    case Kind::Load:
    case Kind::LoadVolatile:
    case Kind::LoadVTable: load(instruction); return;
    case Kind::Local:
      step_and_bind(instruction,
                    builder_.record({.opcode = Opcode::Local,
                                     .offset = machine_.frame().locals_offset + instruction.offset,
                                     .size = instruction.index},
                                    Type::I64));
      return;
    case Kind::Call: call(instruction); return;
    case Kind::Return: {
      ir::Arguments results;
      builder_.append_values(instruction.list, results);
      leave_frame(results, Value::word(0));
      return;
    }
    case Kind::Throw: leave_frame({}, a()); return;
    case Kind::MergePoint: merge_point(instruction); return;
    case Kind::Promote:
      promote(instruction.a);
      step_and_bind(instruction, a());
      return;
    case Kind::IsConstant: bind_truth(instruction, a().is_constant()); return;
    case Kind::Late: notice_late(instruction); return;
    case Kind::Thaw:
      builder_.record({.opcode = Opcode::Thaw, .arguments = {a()}});
      step();
      builder_.guard_valid();
      return;

    case Kind::Fence: fence(instruction); return;
    case Kind::StackOrHeap: step_and_bind(instruction, builder_.on_either_side(a())); return;
    case Kind::Store:
    case Kind::StoreVolatile: store(instruction); break;
    case Kind::Branch:
      builder_.guard(a(), Value::constant(Type::I1, machine_.word(instruction.a)),
                     GuardKind::Condition);
      break;
    case Kind::Switch: choose_case(instruction); break;
    case Kind::AssertConstant:
      if (!a().is_constant()) {
        give_up(AbortReason::NotConstant);
      }
      break;
    case Kind::Assume: assume(a()); break;
    case Kind::FreezeBytes: freeze_bytes(instruction); break;
    case Kind::Nested: assume_nested(a(), builder_.value(instruction.b)); break;
    case Kind::GuestStack: declare_stack(instruction); break;
    case Kind::Goto:  // `fold_steps` has done these three.
    case Kind::Freeze:
    case Kind::WeAreJitted:
    case Kind::CanEnterJit:
    case Kind::GuestCall:
    case Kind::GuestReturn:
    case Kind::Unreachable: break;
  }
  step();
}

Value Recorder::constant(Type type, Word bits) {
  return type == Type::Ref ? assignment_.objects.constant_for(bits, dependent_)
                           : Value::constant(type, bits);
}

void Recorder::step_and_bind(const Instruction& instruction, Value result) {
  step();
  builder_.bind(instruction.result, result);
}

void Recorder::step_and_fold(const Instruction& instruction) {
  step();
  builder_.bind(instruction.result, constant(instruction.type, machine_.word(instruction.result)));
}

void Recorder::bind_truth(const Instruction& instruction, bool truth) {
  machine_.step_with(instruction.result, truth ? 1 : 0);
  builder_.bind(instruction.result, Value::boolean(truth));
}

void Recorder::notice_late(const Instruction& instruction) {
  const auto lateness = static_cast<detail::Lateness>(instruction.index);
  // A passing condition that does hold will be noticed after the trace.
  const bool holds = may_last(lateness) && machine_.word(instruction.a) != 0;
  if (holds) {
    builder_.guard(builder_.value(instruction.a), Value::boolean(true), GuardKind::Condition);
  } else {
    builder_.guard_late(builder_.value(instruction.a), lateness);
  }
  bind_truth(instruction, holds);
}

void Recorder::compute(const Instruction& instruction) {
  ir::Operation operation{.opcode = instruction.opcode};
  ir::Arguments& values = operation.arguments;
  const std::array operands = {instruction.a, instruction.b, instruction.c};
  for (const Operand operand : std::span(operands).first(arity(instruction.opcode))) {
    values.push_back(builder_.value(operand));
  }
  if (instruction.opcode == Opcode::Bitcast && values[0].is_handle()) {
    const Value address = builder_.record(Opcode::Bitcast, instruction.type, {values[0]});
    if (address.is_variable()) {  // A guard may have made it a constant.
      constant_addresses_.insert(address.id());
    }
    step_and_bind(instruction, address);
  } else if (std::ranges::all_of(values, &Value::is_constant)) {
    step_and_fold(instruction);
  } else {
    step_and_bind(instruction, record_computation(std::move(operation), instruction.type));
  }
}

Value Recorder::record_computation(ir::Operation&& operation, Type type) {
  const bool is_on_either_side = std::ranges::any_of(
      operation.arguments, [&](Value each) { return builder_.stack.is_on_either_side(each); });
  const Value result = builder_.simplest(builder_.record(std::move(operation), type));
  return is_on_either_side && type == Type::I64 ? builder_.on_either_side(result) : result;
}

void Recorder::assume(Value fact) {
  if (assignment_.checker != nullptr && !fact.is(1)) {
    assignment_.checker->check_assumption(builder_, fact);
  }
  if (fact.is_variable()) {
    builder_.record({.opcode = Opcode::Assume, .arguments = {fact}});
  }
}

void Recorder::assume_nested(Value caller, Value callee) {
  if (assignment_.checker != nullptr) {
    const Value is_same = builder_.record(Opcode::Eq, Type::I1, {caller, callee});
    assume(builder_.record(Opcode::Xor, Type::I1, {is_same, Value::boolean(true)}));
  }
  builder_.record({.opcode = Opcode::Nested, .arguments = {caller, callee}});
}

void Recorder::choose_case(const Instruction& instruction) {
  const Value value = builder_.value(instruction.a);
  if (value.is_constant()) {
    return;
  }
  const Type type = value.type();
  const Word actual = machine_.word(instruction.a);
  const std::span<const Operand> list = image_.lists[instruction.list];
  std::vector<Word> cases;
  for (std::size_t index = 0; index < list.size(); index += 2) {
    cases.push_back(image_.constant(list[index]));
  }
  if (std::ranges::find(cases, actual) != cases.end()) {
    builder_.guard(value, Value::constant(type, actual), GuardKind::Condition);
    return;
  }
  // The default serves many values. Guard on the gap between two cases, not on this one value.
  Word above = all_ones(type);
  Word below = all_ones(type);
  for (const Word each : cases) {
    above = std::min(above, (each - actual) & all_ones(type));
    below = std::min(below, (actual - each) & all_ones(type));
  }
  const Value into_gap =
      builder_.record(Opcode::Sub, type, {value, Value::constant(type, actual - below + 1)});
  const Value gap = Value::constant(type, above + below - 1);
  builder_.guard(builder_.record(Opcode::ULt, Type::I1, {into_gap, gap}), Value::boolean(true),
                 GuardKind::Condition);
}

void Recorder::leave_variable(Value value) {
  if (value.is_variable()) {
    unpromotable_.insert(value.id());
  }
}

/// Returns whether the operand is now a constant.
bool Recorder::promote(Operand operand) {
  const Value value = builder_.value(operand);
  if (value.is_constant() || unpromotable_.contains(value.id())) {
    return value.is_constant();
  }
  const Value now = constant(value.type(), machine_.word(operand));
  if (is_float(value.type())) {
    const Type bits = ir::integer_type(bit_width(value.type()));
    builder_.guard(builder_.record(Opcode::Bitcast, bits, {value}),
                   Value::constant(bits, now.bits()), GuardKind::Value, operand);
  } else {
    builder_.guard(value, now, GuardKind::Value, operand);
  }
  builder_.bind(operand, builder_.stack.is_on_either_side(value) ? value : now);
  has_promoted_ = true;
  classes_ = nullptr;
  return true;
}

}  // namespace weft::recorder
