// Chooses the values that a hint could have made constant. With a log, tier 1 code counts how often
// each changes, so that advice to add the hint rests on evidence.
#pragma once

#include <algorithm>

#include "code/trace.hpp"
#include "ir/primitive.hpp"
#include "recorder/remark.hpp"

namespace weft::events {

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

/// C++ memory, and the references in objects. Frames and the bytes of strings are the guest's data.
inline bool may_be_hinted(ir::AliasId alias) {
  return !ir::is_area(alias) || alias == ir::object_slot || alias == ir::object_element;
}

inline void count_change(void* observer, ir::Word value) {
  auto& counts = *static_cast<code::ValueChanges*>(observer);
  counts.changes += counts.runs++ != 0 && value != counts.last ? 1 : 0;
  counts.last = value;
}

/// Adds to a new trace the probes that the log wants.
inline void add_probes(code::Trace& probed) {
  const ir::Trace& trace = probed.body;
  using ir::Opcode;
  const std::vector<bool> is_sole_operand = find_sole_operands(trace);
  // A variable is fixed if it comes from constants alone, by way of memory that may never change.
  std::vector<bool> fixed(trace.variable_count);
  const auto is_fixed = [&](ir::Value value) { return !value.is_variable() || fixed[value.id()]; };
  std::uint32_t line = 0;
  const auto watch = [&](ir::Value value) {
    if (value.is_variable()) {
      probed.value_changes.push_back({.line = line});
      probed.probes.push_back({line, value, &count_change, &probed.value_changes.back()});
    }
  };
  for (const ir::Operation& operation : trace.blocks[0].operations) {
    ++line;
    const ir::Value result = operation.result;
    const auto remark = static_cast<recorder::Remark>(operation.origin.remark);
    if (is_pure(operation.opcode)) {
      fixed[result.id()] = std::ranges::all_of(operation.arguments, is_fixed);
    } else if (operation.opcode == Opcode::Load && remark == recorder::Remark::VariableOwner) {
      fixed[result.id()] = is_fixed(operation.left());
      watch(operation.left());
    } else if (operation.opcode == Opcode::Load && is_fixed(operation.left()) &&
               may_be_hinted(operation.alias) &&
               (is_sole_operand[result.id()] ||
                (operation.left().is_variable() && !ir::is_area(operation.alias)))) {
      fixed[result.id()] = !ir::is_area(operation.alias);  // The guest's own data leads too far.
      watch(result);
    } else if (operation.opcode == Opcode::Call && operation.primitive == nullptr &&
               operation.flags.has(ir::Flag::Elidable)) {
      std::ranges::for_each(operation.arguments, watch);
    }
  }
}

}  // namespace weft::events
