// How the recorder treats loads and stores, and the hints about memory.
#include <atomic>

#include "ir/semantics.hpp"
#include "recorder/recorder.hpp"

namespace weft::recorder {

using ir::Flag;
using ir::Opcode;
using ir::Type;
using ir::Value;
using ir::Word;
using jitcode::Kind;
using jitcode::Operand;

namespace {

/// Any thread that may read a field may be recording, and so may set its mark.
bool is_first_to_mark(bool& mark) {
  const std::atomic_ref is_set(mark);
  return !is_set.load(std::memory_order_relaxed) && !is_set.exchange(true);
}

}  // namespace

/// Makes the trace rely on the class of a C++ object, if it can. Returns whether it has.
bool Recorder::fold_class(Word object) {
  const Word vtable_pointer = ir::load(Type::I64, object);
  // A guard is as good for a class whose functions the translator has not seen.
  if (!assignment_.program.is_read_only(vtable_pointer, sizeof(Word)) ||
      machine_.is_in_local(object)) {
    return false;
  }
  if (classes_ == nullptr) {
    classes_ = &dependent_->classes.emplace_back();
    builder_.record(
        {.opcode = Opcode::CheckClasses, .address = ir::word_of<ir::ClassCheck>(classes_)});
    builder_.guard_valid();
  }
  classes_->add(object, vtable_pointer);
  assignment_.frozen.rely_on_life(object, builder_.origin().source, dependent_);
  return true;
}

bool Recorder::is_foldable(const Instruction& load) {
  const Word address = machine_.address_of(load);
  const std::size_t size = byte_size(load.type);
  if (load.kind == Kind::LoadVTable) {
    return assignment_.program.is_read_only(address, size) || fold_class(address);
  }
  return assignment_.frozen.rely_on(address, size, dependent_) ||
         assignment_.program.is_read_only(address, size);
}

/// Makes a load or a store with its address, but with no value and no flags yet.
ir::Operation Recorder::begin_access(Opcode opcode, const Instruction& access) {
  ir::Operation operation{.opcode = opcode, .offset = access.offset, .alias = access.index};
  const Value base = builder_.value(access.a);
  const Value index = builder_.value(access.c);
  if (index.is_constant()) {
    operation.offset = static_cast<std::int64_t>(index.bits() + access.offset);
    operation.arguments.push_back(base);
  } else {
    operation.arguments.push_back(
        record_computation({.opcode = Opcode::Add, .arguments = {base, index}}, Type::I64));
  }
  return operation;
}

void Recorder::add_flags(ir::Operation& operation, const Instruction& access) {
  const Value base = operation.left();
  ir::Flags& flags = operation.flags;
  flags = builder_.stack.side_of(base, machine_.address_of(access), machine_.stack_owner());
  if (assignment_.checker != nullptr && flags != ir::Flags()) {
    assignment_.checker->check_side(
        builder_, builder_.record(Opcode::Add, Type::I64, {base, Value::word(operation.offset)}),
        flags.has(Flag::InStack));
  }
  flags.set(Flag::Volatile,
            access.kind == Kind::LoadVolatile || access.kind == Kind::StoreVolatile);
}

void Recorder::load(const Instruction& instruction) {
  ir::Operation operation = begin_access(Opcode::Load, instruction);
  const Value base = operation.left();
  const Word address = machine_.address_of(instruction);
  const bool is_constant_shape = instruction.index == ir::object_shape && base.is_variable() &&
                                 constant_addresses_.contains(base.id());
  if (is_constant_shape ||
      (base.is_constant() && instruction.kind != Kind::LoadVolatile && is_foldable(instruction))) {
    const Word bits = ir::load(instruction.type, address);
    const Value folded = constant(instruction.type, bits);
    if (assignment_.checker != nullptr && !is_constant_shape &&
        assignment_.frozen.is_frozen(address)) {
      assignment_.checker->check_folded_load(builder_, address, folded);
    }
    machine_.step_with(instruction.result, bits);
    builder_.bind(instruction.result, folded);
    return;
  }
  if (address - last_immutable_.first < last_immutable_.second) {
    builder_.remark(base.is_constant() ? Remark::Rewritten : Remark::VariableOwner);
  } else if (builder_.guest_stacks != nullptr && base.is_variable() &&
             assignment_.frozen.is_frozen(address)) {  // Only a log is worth this search.
    builder_.remark(Remark::VariableOwner);
  }
  add_flags(operation, instruction);
  const Value loaded = builder_.record(std::move(operation), instruction.type);
  if (!unpromotable_.empty() && base.is_variable() && unpromotable_.contains(base.id())) {
    leave_variable(loaded);
  }
  step_and_bind(instruction, loaded);
}

void Recorder::store(const Instruction& instruction) {
  const Word address = machine_.address_of(instruction);
  if (assignment_.checker != nullptr && assignment_.frozen.is_frozen(address)) {
    assignment_.checker->note_store(builder_, address, byte_size(instruction.type));
  }
  ir::Operation operation = begin_access(Opcode::Store, instruction);
  operation.arguments.push_back(builder_.value(instruction.b));
  add_flags(operation, instruction);
  builder_.record(std::move(operation));
}

void Recorder::fence(const Instruction& instruction) {
  builder_.record({.opcode = Opcode::Fence, .size = instruction.index});
  classes_ = nullptr;
  step();
  builder_.guard_valid();
}

/// What the trace knows of one stack says nothing of another's sides, so a change forgets it all.
void Recorder::declare_stack(const Instruction& instruction) {
  StackSides& stack = builder_.stack;
  const auto test = reinterpret_cast<StackSides::Test>(machine_.word(instruction.b));
  const Value owner = builder_.value(instruction.a);
  if (stack.test() != nullptr &&
      (stack.test() != test || !builder_.are_the_same(stack.owner(), owner))) {
    builder_.record({.opcode = Opcode::Fence});
  }
  stack.declare(owner, test);
}

void Recorder::freeze_bytes(const Instruction& instruction) {
  const std::span<const Operand> operands = image_.lists[instruction.list];
  const Word owner = machine_.word(operands[0]);
  const bool is_quasi = machine_.word(operands[3]) != 0;
  last_immutable_ = {machine_.word(operands[1]), machine_.word(operands[2])};
  if (!machine_.is_in_local(last_immutable_.first) &&
      (!is_quasi || assignment_.guide.may_fold(owner, false))) {
    assignment_.frozen.freeze(owner, last_immutable_.first, last_immutable_.second, is_quasi,
                              builder_.origin().source);
  }
}

void Recorder::freeze(const Instruction& instruction) {
  const std::span<const Operand> operands = image_.lists[instruction.list];
  last_immutable_ = {machine_.word(operands[1]), machine_.word(operands[2])};
  const Word owner = machine_.word(operands[0]);
  // The machine's locals die with this recording, and compiled code has them elsewhere.
  if (!builder_.value(operands[0]).is_constant() || machine_.is_in_local(owner)) {
    return;
  }
  auto* const is_known = ir::pointer_at<bool>(machine_.word(operands[3]));
  const bool is_quasi = is_known != nullptr;
  if (!is_quasi || assignment_.guide.may_fold(owner, is_first_to_mark(*is_known))) {
    builder_.set_origin(instruction);
    assignment_.frozen.freeze(owner, last_immutable_.first, last_immutable_.second, is_quasi,
                              builder_.origin().source);
  }
}

}  // namespace weft::recorder
