#include "optimizer/optimizer.hpp"

#include <cassert>

#include "optimizer/dead.hpp"
#include "optimizer/sink.hpp"

namespace weft::optimizer {

using ir::BlockId;
using ir::Opcode;
using ir::Operation;
using ir::Value;

BlockId Rewriter::add_label(const std::vector<Value>& parameters) {
  const BlockId label = sweep_.output.new_block();
  sweep_.output.blocks[label].operations.reserve(128);
  for (const Value parameter : parameters) {
    const Value variable = sweep_.output.new_variable(parameter.type());
    sweep_.output.blocks[label].parameters.push_back(variable);
    renaming_.bind(parameter, variable);
  }
  return label;
}

void Rewriter::rename(Operation& operation) const {
  for (Value& argument : operation.arguments) {
    argument = renaming_(argument);
    assert(argument != Value() && "an operand is defined before its use");
  }
}

void Rewriter::feed(Operation&& operation) {
  assert(operation.opcode != Opcode::Jump && operation.opcode != Opcode::Branch);
  const Value result = operation.result;
  rename(operation);
  if (const std::optional<Value> replacement = sweep_.simplify(operation)) {
    renaming_.bind(result, *replacement);
    return;
  }
  if (operation.snapshot) {
    ir::Snapshot snapshot = renaming_.copy(*operation.snapshot, sweep_.output);
    defer(snapshot);
    operation.snapshot = std::make_shared<ir::Snapshot>(std::move(snapshot));
  }
  renaming_.bind(result, sweep_.write(std::move(operation)));
}

bool Rewriter::simplify_guard(Operation& guard) {
  rename(guard);
  return !sweep_.simplify(guard);
}

void Rewriter::complete(ir::Snapshot& snapshot) {
  assert(snapshot.deferred.empty());
  for (Value& value : snapshot.values) {
    value = renaming_(value);
  }
  defer(snapshot);
}

void Rewriter::defer(ir::Snapshot& snapshot) {
  sweep_.knowledge.frames.defer(snapshot);
  sweep_.knowledge.reference_counts.defer(snapshot, sweep_);
  sweep_.knowledge.virtuals.defer(snapshot, sweep_);
}

ir::Trace Rewriter::finish() {
  if (sweep_.passes().has(Pass::Dead)) {
    remove_dead_code(sweep_.output);
  }
  if (sweep_.passes().has(Pass::Sink)) {
    sink_stores(sweep_.output, sweep_.aliases());
  }
  return std::move(sweep_.output);
}

}  // namespace weft::optimizer
