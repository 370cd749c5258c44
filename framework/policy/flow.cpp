#include "policy/flow.hpp"

#include <algorithm>

namespace weft::policy {
namespace {

/// Stands for a flow that is too small to have been seen.
constexpr double trickle = 1e-6;

/// `inflow` is that of the guard's trace.
double outflow(const GuardProfile& guard, const TraceProfile& trace, double inflow) {
  if (trace.tree->has_shares) {
    return guard.share;
  }
  // A bridge is younger than its parent, so its guards are held against its own runs.
  const std::uint64_t runs = std::max(trace.runs, guard.times_taken()) + 1;
  return inflow * static_cast<double>(guard.times_taken()) / static_cast<double>(runs);
}

}  // namespace

double flow_into(const TraceProfile& trace) {
  return trace.origin != nullptr ? flow_out_of(*trace.parent, *trace.origin) : 1;
}

double flow_out_of(const TraceProfile& trace, const GuardProfile& guard) {
  return outflow(guard, trace, flow_into(trace));
}

double flow_to_end(const TraceProfile& trace) {
  const double inflow = flow_into(trace);
  double flow = inflow;
  for (const GuardProfile& guard : trace.guards) {
    flow -= outflow(guard, trace, inflow);
  }
  return std::max(flow, trickle);
}

void go_by_shares(TreeProfile& tree) {
  if (tree.has_shares) {
    return;
  }
  for (TraceProfile* trace : tree.traces) {
    const double inflow = flow_into(*trace);
    for (GuardProfile& guard : trace->guards) {
      guard.share = static_cast<float>(outflow(guard, *trace, inflow));
    }
  }
  tree.has_shares = true;
}

std::vector<float> failure_rates(const TraceProfile& trace) {
  std::vector<float> rates;
  const double inflow = flow_into(trace);
  double reaching = inflow;
  for (const GuardProfile& guard : trace.guards) {
    const double failing = outflow(guard, trace, inflow);
    const double rate = std::clamp(failing / std::max(reaching, trickle), trickle, 1.0);
    rates.push_back(guard.times_taken() != 0 ? static_cast<float>(rate) : 0);
    reaching -= failing;
  }
  return rates;
}

}  // namespace weft::policy
