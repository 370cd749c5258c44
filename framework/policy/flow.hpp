// How a tree's runs divide among its paths. Each figure is a part of the root's runs.
//
// While all of a tree is tier 1, its counts tell. But tier 2 code counts nothing, while the bridges
// that it leaves for still do, so by their counts they would soon seem to take every run. From then
// on each guard has a *share*, which only the samples change.
#pragma once

#include <vector>

#include "policy/profile.hpp"

namespace weft::policy {

double flow_into(const TraceProfile& trace);
/// The runs that fail at one of the trace's guards.
double flow_out_of(const TraceProfile& trace, const GuardProfile& guard);
/// The runs that go through all the trace's guards.
double flow_to_end(const TraceProfile& trace);

/// Turns the counts into shares, unless that has been done. Tier 2 is about to take some of the
/// tree.
void go_by_shares(TreeProfile& tree);

/// For each guard, the part of the runs that reach it in which it fails. That is zero only if it
/// never has.
std::vector<float> failure_rates(const TraceProfile& trace);

}  // namespace weft::policy
