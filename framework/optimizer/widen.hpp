// Tests once, at a label, that all offsets of a parameter which its tree checks are in range. The
// bounds pass then removes those checks:
//
//   b0(v0):                             b0(v0):
//     guard (v0 + 1 < 100), true   =>     branch (v0 + 1 < 92), true   to: leave v0, for `fallback`
//     guard (v0 + 9 < 100), true          ...
//
// The wide test may fail where the interpreter would not have come to the narrow one. So it needs
// somewhere else to go with the label's parameters: the same trace, compiled without this pass.
// Only guards that have never failed count, and only unsigned tests against a constant.
#pragma once

#include "ir/trace.hpp"

namespace weft::optimizer {

void widen_range_checks(ir::Trace& trace, ir::BlockId label, ir::Word fallback);

}  // namespace weft::optimizer
