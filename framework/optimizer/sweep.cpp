#include "optimizer/sweep.hpp"

#include <cassert>

#include "optimizer/fold.hpp"
#include "optimizer/stack_slots.hpp"

namespace weft::optimizer {

using ir::Opcode;
using ir::Operation;
using ir::Type;
using ir::Value;

Value Sweep::emit(Operation&& operation) {
  if (const std::optional<Value> replacement = simplify(operation)) {
    return *replacement;
  }
  return write(std::move(operation));
}

Value Sweep::emit(Opcode opcode, Type type, std::initializer_list<Value> arguments) {
  return emit({.opcode = opcode,
               .result = Value::variable(type, 0),
               .arguments = arguments,
               .origin = origin_});
}

std::optional<Value> Sweep::simplify(Operation& operation) {
  origin_ = operation.origin;
  // The operand of `result` and `thrown` names a call. It must stay a variable even if the call's
  // first result is a known constant.
  if (!is_outcome_of_call(operation)) {
    for (Value& argument : operation.arguments) {
      argument = known(argument);
    }
  }
  std::optional<Value> replacement;
  const auto run = [&](Pass pass, auto&& simplify) {
    if (!replacement && passes_.has(pass)) {
      replacement = simplify();
    }
  };
  run(Pass::Fold, [&] { return fold(operation, *this); });
  // Most operations are accesses, which most passes would only wave through.
  const bool is_access = operation.opcode == Opcode::Load || operation.opcode == Opcode::Store;
  if (is_access) {
    run(Pass::Frames, [&] { return knowledge.frames.simplify(operation, *this); });
    run(Pass::Virtuals, [&] { return simplify_stack_slot(operation, *this); });
  } else {
    run(Pass::Boxes, [&] { return knowledge.boxes.simplify(operation, *this); });
  }
  run(Pass::Virtuals, [&] { return knowledge.virtuals.simplify(operation, *this); });
  if (!is_access) {
    run(Pass::ReferenceCounts, [&] { return knowledge.reference_counts.simplify(operation); });
    run(Pass::Bounds, [&] { return knowledge.bounds.simplify(operation, *this); });
    run(Pass::Guards, [&] { return knowledge.guards.simplify(operation); });
    run(Pass::Reuse, [&] { return knowledge.reuse.simplify(operation); });
  } else if (!is_left_to_frames(operation)) {
    run(Pass::Memory, [&] { return knowledge.memory.simplify(operation, *this); });
  }
  if (replacement && !ir::is_call(operation.opcode)) {
    return known(*replacement);
  }
  return replacement;
}

Sweep::Facts& Sweep::facts_to_change(Value variable) {
  if (variable.id() >= facts_.size()) {
    facts_.resize((2 * variable.id()) + 256);
  }
  return facts_[variable.id()];
}

Value Sweep::declare(Operation& operation) {
  const Value result = operation.result = output.new_variable(operation.type());
  Sum sum{result, 0};
  if (operation.opcode == Opcode::Add && operation.right().is_constant()) {
    sum = as_sum(operation.left());
    sum.offset = (sum.offset + operation.right().bits()) & all_ones(result.type());
  }
  const ir::Role role = role_of(&operation);
  const bool makes_object = operation.opcode == Opcode::Local || role == ir::Role::Box ||
                            role == ir::Role::Allocator || role == ir::Role::New;
  const bool derives_address =
      operation.opcode == Opcode::Add || operation.opcode == Opcode::Bitcast;
  const bool may_be_one = makes_object || (derives_address && may_be_virtual(operation.left()));
  facts_to_change(result) = {.definition = &definitions_.emplace_back(operation),
                             .sum = sum,
                             .opcode = operation.opcode,
                             .may_be_virtual = may_be_one};
  return result;
}

bool Sweep::is_left_to_frames(const Operation& operation) const {
  return passes_.has(Pass::Frames) && !is_call(operation.opcode) && ir::is_delayed(operation.alias);
}

Value Sweep::write(Operation&& operation) {
  knowledge.frames.prepare(operation, *this);
  prepare_stack_slots(operation, *this);
  knowledge.reference_counts.prepare(operation, *this);
  if (operation.flags.may_move_objects()) {
    ++knowledge.moves;
    knowledge.forget_addresses();
  }
  if (operation.flags.has(ir::Flag::Collects)) {
    ++knowledge.collections;
    knowledge.virtuals.forget_objects();
  }
  if (operation.result.is_variable()) {
    declare(operation);
  }
  if (passes_.has(Pass::Frames)) {
    knowledge.frames.learn(operation, *this);
  }
  if (passes_.has(Pass::Bounds)) {
    knowledge.bounds.learn(operation, *this);
  }
  if (passes_.has(Pass::Guards)) {
    knowledge.guards.learn(operation);
  }
  if (passes_.has(Pass::Reuse)) {
    knowledge.reuse.learn(operation, *this);
  }
  if (passes_.has(Pass::Memory) && !is_left_to_frames(operation)) {
    knowledge.memory.learn(operation, *this);
  }
  if (operation.opcode == Opcode::Guard || operation.opcode == Opcode::Branch) {
    learn_outcome(operation.left(), operation.right(), true);
  } else if (operation.opcode == Opcode::Assume) {
    learn_outcome(operation.left(), Value::boolean(true), true);
    unify_sides_of(operation.left());
  }
  assert(output.blocks[block].operations.empty() ||
         !is_terminator(output.blocks[block].operations.back().opcode));
  return output.blocks[block].operations.emplace_back(std::move(operation)).result;
}

void Sweep::learn_outcome(Value value, Value constant, bool equal) {
  assert(constant.is_constant() && constant.type() == value.type());
  if (!equal && value.type() == Type::I1) {
    constant = Value::boolean(constant.is(0));
  } else if (!equal) {
    return;
  }
  for (const auto& [variable, its_value] : consequences(value, constant, *this)) {
    if (passes_.has(Pass::Bounds)) {
      knowledge.bounds.learn_test(variable, its_value, *this);
    }
    knowledge.boxes.learn_test_result(variable, its_value, *this);
    if (passes_.has(Pass::Guards)) {
      facts_to_change(variable).was_guarded = true;
      knowledge.guards.learn_equal(variable, its_value);
    }
  }
}

void Sweep::unify_sides_of(Value fact) {
  const Operation* equality = defined_by(Opcode::Eq, fact);
  if (!passes_.has(Pass::Guards) || equality == nullptr || !is_integer(equality->left().type())) {
    return;
  }
  Sum older = as_sum(equality->left());
  Sum newer = as_sum(equality->right());
  const auto is_free = [&](Value base) { return base.is_variable() && known(base) == base; };
  if (!is_free(older.base) || !is_free(newer.base) || older.base == newer.base) {
    return;
  }
  if (newer.base.id() < older.base.id()) {
    std::swap(older, newer);
  }
  const Type type = older.base.type();
  const Value same = older.offset == newer.offset
                         ? older.base
                         : emit(Opcode::Add, type,
                                {older.base, Value::constant(type, older.offset - newer.offset)});
  if (known(same) != newer.base) {
    facts_to_change(newer.base).was_guarded = true;
    knowledge.guards.learn_equal(newer.base, same);
  }
}

Value Sweep::reinterpret(Value value, unsigned first_byte, Type type) {
  assert(first_byte < byte_size(value.type()));
  if (first_byte == 0 && value.type() == type) {
    return value;
  }
  const Type from = ir::integer_type(bit_width(value.type()));
  const Type to = ir::integer_type(bit_width(type));
  if (!is_integer(value.type())) {
    value = emit(Opcode::Bitcast, from, {value});
  }
  if (first_byte != 0) {
    value = emit(Opcode::LShr, from, {value, Value::constant(from, ir::Word{8} * first_byte)});
  }
  if (from != to) {
    value = emit(from < to ? Opcode::ZExt : Opcode::Trunc, to, {value});
  }
  return !is_integer(type) ? emit(Opcode::Bitcast, type, {value}) : value;
}

}  // namespace weft::optimizer
