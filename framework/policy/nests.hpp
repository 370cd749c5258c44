// Finds the loops of a region that lie within its other loops, and takes their entries away.
//
// An entry starts with no knowledge, so each time round the outer loop, the inner one would read
// its frame and test its values again. A label that only the outer loop leads to needs none of
// that.
#pragma once

#include "policy/parameters.hpp"
#include "policy/region_plan.hpp"

namespace weft::policy {

/// Leaves `kept` an entry. The entries stay first.
void nest_loops(RegionPlan::Members& members, const TraceProfile* kept,
                const Parameters& parameters);

}  // namespace weft::policy
