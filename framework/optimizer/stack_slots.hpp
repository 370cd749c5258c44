// Lets a virtual lie in a slot of the guest's stack without escaping, by delaying that store:
//
//   v1 = call malloc, 16                  guard v2, true [] {v1 = call malloc, 16;
//   store v0, v1 in_stack        =>                          store v0, v1 in_stack}
//   guard v2, true []                     store v0, 0 in_stack
//   store v0, 0 in_stack
//
// The delayed stores wait among those of `Frames`, so exits and peeled loops treat both alike.
#pragma once

#include <optional>

#include "ir/trace.hpp"

namespace weft::optimizer {

class Sweep;

std::optional<ir::Value> simplify_stack_slot(const ir::Operation& operation, Sweep& sweep);

/// Writes the delayed stores, if the operation may look at the stack.
void prepare_stack_slots(const ir::Operation& operation, Sweep& sweep);

}  // namespace weft::optimizer
