// Chooses the values that a hint could have made constant. With a log, tier 1 code counts how often
// each changes, so that advice to add the hint rests on evidence.
#pragma once

#include <algorithm>

#include "backend/inspection.hpp"
#include "ir/primitive.hpp"
#include "tracer/remark.hpp"

namespace weft::runtime {

/// The variables that are the only variable operand of something, which might fold with them.
inline std::vector<bool> find_sole_operands(const ir::Trace& trace) {
  std::vector<bool> is_sole(trace.variable_count);
  for (const ir::Operation& operation : trace.blocks[0].operations) {
    const ir::Arguments& operands = operation.arguments;
    if (operation.flags.has(ir::Flag::Elidable) ||
        std::ranges::count_if(operands, &ir::Value::is_variable) == 1) {
      for (const ir::Value operand : operands) {
        if (operand.is_variable()) {
          is_sole[operand.id()] = true;
        }
      }
    }
  }
  return is_sole;
}

/// Takes a trace of one block.
inline std::vector<backend::Probe> choose_probes(const ir::Trace& trace) {
  using ir::Opcode;
  std::vector<backend::Probe> probes;
  std::vector<bool> is_fixed_object(trace.variable_count);  // The address of a constant object.
  const std::vector<bool> is_sole_operand = find_sole_operands(trace);
  std::uint32_t line = 0;
  const auto watch = [&](ir::Value value) {
    if (value.is_variable()) {
      probes.push_back({line, value});
    }
  };
  for (const ir::Operation& operation : trace.blocks[0].operations) {
    ++line;
    const auto remark = static_cast<tracer::Remark>(operation.origin.remark);
    if (operation.opcode == Opcode::Bitcast && operation.left().is_handle()) {
      is_fixed_object[operation.result.id()] = true;
    } else if (operation.opcode == Opcode::Load && remark == tracer::Remark::VariableOwner) {
      watch(operation.left());
    } else if (operation.opcode == Opcode::Load && !ir::is_in_stack_zone(operation.alias) &&
               operation.alias != ir::shared_memory && is_sole_operand[operation.result.id()] &&
               (operation.left().is_constant() || is_fixed_object[operation.left().id()])) {
      watch(operation.result);
    } else if (operation.opcode == Opcode::Call && operation.primitive == nullptr &&
               operation.flags.has(ir::Flag::Elidable)) {
      std::ranges::for_each(operation.arguments, watch);
    }
  }
  return probes;
}

}  // namespace weft::runtime
