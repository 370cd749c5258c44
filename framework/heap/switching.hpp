// The collector's side of <weft/guest_stack.hpp>.
#pragma once

#include "heap/stack_table.hpp"

namespace weft::heap {

/// Unwinds and frees the stacks that the marker has doomed. Returns whether there were any.
bool abandon_doomed_stacks(StackTable& stacks);

}  // namespace weft::heap
