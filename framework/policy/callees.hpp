// Decides whether tier 2 puts a callee's code in the place of a call.
//
// A trace inlines a guest function only up to its loop, or to a join, and calls the rest. For a
// loop of a few rounds, that call is most of the cost: all frames are written before it, and all
// that is virtual is made. Tier 2 can do without it, if it has the callee's code for nearly every
// run.
#pragma once

#include <optional>

#include "policy/forest.hpp"
#include "policy/region_plan.hpp"

namespace weft::policy {

/// The members for a callee that starts at `location`, or nothing if it is better called.
std::optional<RegionPlan::Members> plan_callee(LocationId location, const Forest& forest,
                                               const Parameters& parameters);

std::size_t guards_in(const RegionPlan::Members& members);

}  // namespace weft::policy
