// Removes what nothing needs: pure operations, loads, locals, elidable calls that cannot throw, and
// the parameters of inner labels. It marks from the effects backward, so a variable that only feeds
// itself round a loop goes too. So does a store that is overwritten before anything could see it.
#pragma once

#include "ir/trace.hpp"

namespace weft::optimizer {

void remove_dead_code(ir::Trace& trace);

}  // namespace weft::optimizer
