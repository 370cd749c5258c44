#include "optimizer/reference_counts.hpp"

#include <algorithm>

#include "optimizer/sweep.hpp"

namespace weft::optimizer {

using ir::Operation;
using ir::Role;
using ir::Value;

std::optional<Value> ReferenceCounts::simplify(const Operation& operation) {
  if (role_of(&operation) == Role::Take) {
    delayed_.push_back(operation);
    return Value::boolean(false);
  }
  if (role_of(&operation) == Role::Drop) {
    const auto taken = std::ranges::find(delayed_, operation.right(), &Operation::right);
    if (taken != delayed_.end()) {
      delayed_.erase(taken);
      return Value::word(1);
    }
  }
  return std::nullopt;
}

void ReferenceCounts::prepare(const Operation& operation, Sweep& sweep) {
  // A fence may let another thread drop its reference.
  const bool may_drop = operation.opcode == ir::Opcode::Fence ||
                        (is_call(operation.opcode) &&
                         (operation.primitive == nullptr || role_of(&operation) == Role::Drop));
  if (may_drop || is_terminator(operation.opcode) || operation.alias == ir::shared_memory) {
    take_all(sweep);
  }
}

void ReferenceCounts::take_all(Sweep& sweep) {
  for (Operation& take : std::exchange(delayed_, {})) {
    sweep.write(std::move(take));
  }
}

void ReferenceCounts::defer(ir::Snapshot& snapshot, Sweep& sweep) const {
  for (const Operation& take : delayed_) {
    snapshot.deferred.emplace_back(take).result = sweep.output.new_variable(take.type());
  }
}

}  // namespace weft::optimizer
