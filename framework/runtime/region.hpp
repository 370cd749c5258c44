// What tier 2 compiles as one function: a hot fragment, and whatever it often goes on to.
//
// Within a region a bridge is a branch, and leaving for an anchor is a jump, so values stay in
// registers and the optimizer sees whole loops. The guards that remain keep the exits, and so the
// bridges, that they had in tier 1.
#pragma once

#include <vector>

#include "optimizer/passes.hpp"
#include "runtime/fragment.hpp"

namespace weft::runtime {

/// The root fragment of each anchor that has one.
using Roots = std::unordered_map<const tracer::Anchor*, std::shared_ptr<Fragment>>;

struct Region {
  ir::Trace trace;
  /// The first are the trace's entries, in order.
  std::vector<std::shared_ptr<Fragment>> members;
};

Region grow_region(Fragment& hot, const Roots& roots, optimizer::PassSet passes);

}  // namespace weft::runtime
