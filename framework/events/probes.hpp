// Chooses the values that a hint could have made constant. With a log, tier 1 code counts how often
// each changes, so that advice to add the hint rests on evidence.
#pragma once

#include <algorithm>

#include "code/trace.hpp"
#include "events/watched_memory.hpp"
#include "ir/primitive.hpp"
#include "recorder/remark.hpp"

namespace weft::events {

/// The variables with which something might fold: its only variable operand, an argument of a call,
/// or one side of an equation that may be assumed.
inline std::vector<bool> find_sole_operands(const ir::Trace& trace) {
  std::vector<bool> is_sole(trace.variable_count);
  for (const ir::Operation& operation : trace.blocks[0].operations) {
    const ir::Arguments& operands = operation.arguments;
    if (operation.flags.has(ir::Flag::Elidable) ||
        std::ranges::count_if(operands, &ir::Value::is_variable) == 1 ||
        operation.opcode == ir::Opcode::Call || operation.opcode == ir::Opcode::Eq) {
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

/// Returns 0 unless a load or a store is to a constant address in C++ memory.
inline ir::Word constant_address_of(const ir::Operation& access) {
  const bool is_constant = access.left().is_constant() && !ir::is_area(access.alias);
  return is_constant ? access.left().bits() + access.offset : 0;
}

/// With constant arguments, such a call could be elided, unrolled, or never allocate.
template <class HasLoop>
bool might_gain_from_constants(const ir::Operation& call, const HasLoop& has_loop) {
  if (call.primitive != nullptr) {
    return call.primitive->role == ir::Role::Allocator && call.arguments.back().is_variable();
  }
  return call.flags.has(ir::Flag::Elidable) ||
         (call.left().is_constant() && has_loop(call.left().bits()));
}

inline void count_change(void* observer, ir::Word value) {
  auto& counts = *static_cast<code::ValueChanges*>(observer);
  const bool is_first = counts.runs++ == 0;
  if (is_first || value != counts.last) {
    counts.changes += is_first ? 0 : 1;
    counts.last = value;
    if (counts.values.size() < decltype(counts.values)::static_capacity &&
        std::ranges::count(counts.values, value) == 0) {
      counts.values.push_back(value);
    }
  }
}

/// Adds to a new trace the probes that the log wants. `has_loop` takes a function's address.
template <class HasLoop>
void add_probes(code::Trace& probed, WatchedMemory& memory, const HasLoop& has_loop) {
  const ir::Trace& trace = probed.body;
  using ir::Opcode;
  const std::vector<bool> is_sole_operand = find_sole_operands(trace);
  // A variable is fixed if it comes from constants alone, by way of memory that may never change.
  std::vector<bool> fixed(trace.variable_count);
  const auto is_fixed = [&](ir::Value value) { return !value.is_variable() || fixed[value.id()]; };
  std::uint32_t line = 0;
  const auto watch = [&](ir::Value value, code::ValueChanges counts) {
    if (value.is_variable()) {
      counts.line = line;
      // An argument is seen before its call, which may move objects.
      probed.probes.push_back({counts.argument != 0 ? line - 1 : line, value, &count_change,
                               &probed.value_changes.emplace_back(std::move(counts))});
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
      watch(operation.left(), {});
    } else if (operation.opcode == Opcode::Load && is_fixed(operation.left()) &&
               may_be_hinted(operation.alias) && !operation.flags.has(ir::Flag::Volatile) &&
               (is_sole_operand[result.id()] ||
                (operation.left().is_variable() && !ir::is_area(operation.alias)))) {
      fixed[result.id()] = !ir::is_area(operation.alias);  // The guest's own data leads too far.
      const ir::Word address = constant_address_of(operation);
      watch(result, {.address = address});
      if (address != 0) {
        memory.add(address, byte_size(result.type()));
      }
    } else if (operation.opcode == Opcode::Call && might_gain_from_constants(operation, has_loop)) {
      for (std::uint32_t index = 1; index < operation.arguments.size(); ++index) {
        watch(operation.arguments[index], {.argument = index});
      }
    }
  }
}

}  // namespace weft::events
