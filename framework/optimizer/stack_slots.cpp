#include "optimizer/stack_slots.hpp"

#include <algorithm>

#include "optimizer/sweep.hpp"

namespace weft::optimizer {

using ir::Flag;
using ir::Opcode;
using ir::Operation;
using ir::Type;
using ir::Value;

std::optional<Value> simplify_stack_slot(const Operation& operation, Sweep& sweep) {
  const bool is_load = operation.opcode == Opcode::Load;
  Virtuals& virtuals = sweep.knowledge.virtuals;
  if ((!is_load && operation.opcode != Opcode::Store) || operation.flags.has(Flag::OffStack) ||
      virtuals.is_new_memory(operation.left(), sweep)) {
    return std::nullopt;
  }
  Frames& frames = sweep.knowledge.frames;
  // The stack may itself be a virtual that has escaped.
  const Sum address = sweep.as_sum(virtuals.force(operation.left(), sweep));
  const ir::Word offset = address.offset + operation.offset;
  const Type type = is_load ? operation.type() : operation.right().type();
  const auto is_the_slot = [&](const Frames::Cell& cell) {
    return cell.is_stack_slot && cell.base == address.base && cell.offset == offset &&
           type == Type::I64 && !operation.flags.has(Flag::Volatile);
  };
  const auto may_be_touched = [&](const Frames::Cell& cell) {
    return cell.is_stack_slot &&
           (cell.base != address.base || ir::overlap(cell.offset, Type::I64, offset, type));
  };
  if (const auto slot = std::ranges::find_if(frames.cells, is_the_slot);
      slot != frames.cells.end()) {
    if (is_load) {
      return slot->value;
    }
    frames.cells.erase(slot);
  }
  if (std::ranges::any_of(frames.cells, may_be_touched)) {
    frames.release(may_be_touched, sweep);
  }
  if (is_load || operation.flags != ir::Flags{Flag::InStack} || !sweep.passes().has(Pass::Frames) ||
      type != Type::I64 || virtuals.unescaped(sweep.as_sum(operation.right()).base) == nullptr) {
    return std::nullopt;
  }
  frames.cells.push_back({.base = address.base,
                          .offset = offset,
                          .alias = operation.alias,
                          .value = operation.right(),
                          .origin = operation.origin,
                          .is_stack_slot = true});
  return Value();
}

void prepare_stack_slots(const Operation& operation, Sweep& sweep) {
  if (operation.opcode == Opcode::Fence ||
      (is_call(operation.opcode) && operation.primitive == nullptr)) {
    sweep.knowledge.frames.release([](const Frames::Cell& cell) { return cell.is_stack_slot; },
                                   sweep);
  }
}

}  // namespace weft::optimizer
