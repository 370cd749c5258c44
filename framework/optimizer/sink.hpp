// Moves a store to the guest's stack into the exits that could see it, if the trace overwrites it
// before anything else can:
//
//   store v0, v1 in_stack             guard v2, true [] {store v0, v1 in_stack}
//   guard v2, true []          =>     store v0, v3 in_stack
//   store v0, v3 in_stack
//
// The pass `memory` has already given the loads their values. So of the stores to a slot that
// serves as a register only the last is left, and in a peeled loop not even that if it changes
// nothing. Delaying that one too would keep each dead temporary in a register, since nothing says
// which are dead.
//
// A field beside the stack, such as a program counter that the VM keeps in memory, sinks likewise.
// So does one at a constant address, such as a setting that is changed for a call and put back.
#pragma once

#include "ir/trace.hpp"

namespace weft::optimizer {

void sink_stores(ir::Trace& trace, const ir::AliasTable& aliases);

}  // namespace weft::optimizer
