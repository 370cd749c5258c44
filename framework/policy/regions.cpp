#include "policy/regions.hpp"

#include <algorithm>
#include <map>
#include <queue>
#include <unordered_set>

#include "policy/callees.hpp"
#include "policy/flow.hpp"
#include "policy/nests.hpp"

namespace weft::policy {
namespace {

bool is_back_edge(const TraceProfile& trace) { return trace.next == trace.tree->location; }

/// Whether the path to the trace's end is so common that its tree would not seem stale if all runs
/// took it. A back edge is held against the back edges, and any other end against the rest.
bool is_common_path(const TraceProfile& trace, const Parameters& parameters) {
  double of_its_kind = 0;
  for (const TraceProfile* other : trace.tree->traces) {
    of_its_kind += is_back_edge(*other) == is_back_edge(trace) ? flow_to_end(*other) : 0;
  }
  return 100 * (of_its_kind - flow_to_end(trace)) <= parameters.lost_percent * of_its_kind;
}

/// Whether the path to the trace's end has a compromise to reconsider, or calls code that may.
/// Either is slow enough that a checkpoint beside it costs nothing.
bool has_cause_for_review(const TraceProfile& trace) {
  return !trace.compromises.empty() || trace.calls_guest ||
         (trace.parent != nullptr && has_cause_for_review(*trace.parent));
}

bool has_call_on_path(const TraceProfile& trace) {
  for (const TraceProfile* later = &trace; later->parent != nullptr; later = later->parent) {
    const std::ptrdiff_t fork = later->origin - later->parent->guards.data();
    if (std::ranges::any_of(later->parent->calls,
                            [&](const PortalCall& call) { return call.guard <= fork; })) {
      return true;
    }
  }
  return trace.calls_guest;
}

/// Whether it is a root that has got hot in tier 1, although a region holds it without an entry.
bool is_entered_from_outside(const TraceProfile& hot) {
  return hot.parent == nullptr && hot.tiering.region != 0 && !hot.tiering.is_entry;
}

/// The parts of a loop's runs that reach the ends of a region's members, within that loop's tree or
/// behind its joins.
class LoopFlows {
 public:
  LoopFlows(const RegionPlan::Members& members, const TraceProfile& root)
      : members_(members), inflows_{{root.tree, 1}} {}

  double to_end_of(const TraceProfile& trace) {
    if (inflows_.try_emplace(trace.tree, 0).second && is_join(*trace.tree)) {
      double inflow = 0;
      for (const RegionPlan::Member& each : members_) {
        inflow += each.trace->next == trace.tree->location ? to_end_of(*each.trace) : 0;
      }
      inflows_[trace.tree] = inflow;
    }
    return inflows_[trace.tree] * flow_to_end(trace);
  }

 private:
  [[nodiscard]] bool is_join(const TreeProfile& tree) const {
    const auto root = std::ranges::find(members_, &tree.root(), &RegionPlan::Member::trace);
    return root != members_.end() && !root->is_entry && !root->is_nested;
  }

  const RegionPlan::Members& members_;
  std::map<const TreeProfile*, double> inflows_;
};

}  // namespace

bool Regions::count_poll(TraceProfile& trace) const {
  TraceProfile::Tiering& tiering = trace.tiering;
  const Epoch era = calendar_.era();
  const std::uint64_t heat = tiering.heat.add(poll_interval(), era);
  const std::uint64_t threshold = tiering.back_off.stretch(parameters_.tier2_threshold, era);
  if (parameters_.tier < 2 || heat < threshold) {
    return false;
  }
  if (parameters_.budget >= 100) {
    return true;
  }
  // LLVM takes long for even the smallest region, which must run more often to repay that. And the
  // hottest code comes first, so the more it has compiled lately, the less the rest will repay.
  const std::uint64_t for_size = 1 + (parameters_.price_of_region / trace.tree->operations);
  const std::uint64_t spent = guards_compiled_.at(era) / parameters_.free_guards;
  const std::uint64_t wanted = threshold * std::max(for_size, 1 + (spent * spent));
  return heat >= std::min<std::uint64_t>(wanted, runs_that_repay_llvm) &&
         calendar_.now() >= parameters_.least_time_for_llvm;
}

/// Chooses the members, hottest path first.
class Regions::Selection {
 public:
  Selection(const Regions& regions, TraceProfile& hot)
      : regions_(regions),
        parameters_(regions.parameters_),
        nest_(is_entered_from_outside(hot) ? hot.tiering.host : 0) {
    // With its ancestors if they may be compiled again: then a loop closes within the region.
    std::vector<TraceProfile*> lineage{&hot};
    std::size_t guards = hot.guards.size();
    while (lineage.back()->parent != nullptr) {
      guards += lineage.emplace_back(lineage.back()->parent)->guards.size();
    }
    if (guards > parameters_.region_guards || !may_recompile_for(hot)) {
      lineage.resize(1);
    }
    std::for_each(lineage.rbegin(), lineage.rend(),
                  [&](TraceProfile* each) { add(*each, each == lineage.back()); });
    while (!offers_.empty()) {
      TraceProfile* next = std::get<TraceProfile*>(offers_.top());
      offers_.pop();
      consider(*next);
    }
  }

  RegionPlan plan;

 private:
  [[nodiscard]] std::uint64_t times_optimized(const TraceProfile& trace) const {
    return trace.tiering.times_optimized.at(regions_.calendar_.era());
  }

  [[nodiscard]] bool may_recompile_for(const TraceProfile& hot) const {
    const TreeProfile& tree = *hot.tree;
    std::size_t guards = 0;
    for (const TraceProfile* trace : tree.traces) {
      guards += trace->is_tracelet ? 0 : trace->guards.size();
    }
    // A bridge that is hot again is reached from a copy of its parent in another tree's region.
    return ((guards < parameters_.small_tree || hot.is_for_lasting_value) &&
            times_optimized(hot) == 0) ||
           times_optimized(tree.root()) < parameters_.most_recompiles;
  }

  void offer(TraceProfile* trace, std::uint64_t count) {
    if (trace != nullptr && !trace->is_tracelet) {
      offers_.emplace(count, trace->id, trace);
    }
  }

  void add(TraceProfile& trace, bool is_entry) {
    chosen_.insert(&trace);
    plan.members.insert(is_entry ? plan.members.begin() + entries_++ : plan.members.end(),
                        {.trace = &trace, .is_entry = is_entry});
    guards_ += trace.guards.size();
    for (const GuardProfile& guard : trace.guards) {
      offer(guard.bridge, guard.times_taken());
    }
    if (const TreeProfile* next = regions_.forest_.tree_at(trace.next)) {
      offer(&next->root(), trace.times_completed());
      if (trace.ending == TraceProfile::Ending::InFunction &&
          !regions_.joins_.is_loop(trace.next)) {
        joins_.insert(&next->root());
      }
    }
  }

  void consider(TraceProfile& trace) {
    const bool is_root = trace.parent == nullptr;
    const bool is_entry = is_root && !joins_.contains(&trace);
    const bool has_enough_copies = (is_entry || (is_root && trace.tiering.is_entry)) &&
                                   times_optimized(trace) >= parameters_.region_copies;
    if (!chosen_.contains(&trace) && !has_enough_copies &&
        (!is_entry || trace.tree->location != nest_) &&
        guards_ + trace.guards.size() <= parameters_.region_guards) {
      add(trace, is_entry);
    }
  }

  const Regions& regions_;
  const Parameters& parameters_;
  /// The outer loop of a region that holds the hot one. That region stays as it is.
  LocationId nest_;
  std::priority_queue<std::tuple<std::uint64_t, TraceId, TraceProfile*>> offers_;
  std::unordered_set<const TraceProfile*> chosen_;
  /// These roots get no entry, so that the optimizer can carry into them what their paths know.
  std::unordered_set<const TraceProfile*> joins_;
  std::ptrdiff_t entries_ = 0;
  std::size_t guards_ = 0;
};

RegionPlan Regions::plan(TraceProfile& hot) {
  // The tier 1 code of an entry gets hot only if its widened checks fall back on it.
  hot.tiering.may_widen = hot.tiering.may_widen && !hot.tiering.is_entry;
  RegionPlan plan = Selection(*this, hot).plan;
  nest_loops(plan.members, is_entered_from_outside(hot) ? &hot : nullptr, parameters_);
  for (RegionPlan::Member& member : plan.members) {
    member.trace->tiering.times_optimized.add(1, calendar_.era());
    member.widens = member.is_entry && member.trace->tiering.may_widen;
  }
  inline_callees(plan);
  fill_in(plan.members);
  for (RegionPlan::Callee& callee : plan.callees) {
    fill_in(callee.members);
  }
  return plan;
}

/// The members stand hottest first, as far as they are not entries.
void Regions::inline_callees(RegionPlan& plan) const {
  std::size_t guards = guards_in(plan.members);
  for (const RegionPlan::Member& member : plan.members) {
    const TraceProfile& trace = *member.trace;
    if (flow_into(trace) * parameters_.rare_call < 1) {
      continue;
    }
    for (const PortalCall& call : trace.calls) {
      std::optional<RegionPlan::Members> callee = plan_callee(call.callee, forest_, parameters_);
      if (callee && guards + guards_in(*callee) <= parameters_.region_guards) {
        guards += guards_in(*callee);
        plan.callees.push_back({&trace.guards[call.guard], std::move(*callee)});
      }
    }
  }
}

void Regions::fill_in(RegionPlan::Members& members) {
  guards_compiled_.add(guards_in(members), calendar_.era());
  for (RegionPlan::Member& member : members) {
    const TraceProfile& trace = *member.trace;
    go_by_shares(*trace.tree);
    member.failure_rates = failure_rates(trace);
    member.has_checkpoint =
        trace.next != 0 && (has_cause_for_review(trace) || !is_common_path(trace, parameters_));
    if (trace.parent == nullptr && (member.is_entry || member.is_nested)) {
      choose_back_edge_to_peel(members, trace);
    }
  }
}

void Regions::choose_back_edge_to_peel(RegionPlan::Members& members,
                                       const TraceProfile& entry) const {
  const TraceProfile* first = members.front().trace;
  // A bridge that is an entry itself stands outside its root's loop, and so do its own bridges.
  const auto is_below_root = [&](const TraceProfile* trace) {
    while (trace->parent != nullptr && trace != first) {
      trace = trace->parent;
    }
    return trace->parent == nullptr;
  };
  LoopFlows flows(members, entry);
  // Rounds without a call keep far more of what the first has learnt, so they go first.
  for (const bool admits_calls : {false, true}) {
    RegionPlan::Member* hottest = nullptr;
    double rounds = 0;
    for (RegionPlan::Member& member : members) {
      if (member.trace->next == entry.tree->location && is_below_root(member.trace) &&
          (admits_calls || !has_call_on_path(*member.trace))) {
        const double flow = flows.to_end_of(*member.trace);
        rounds += flow;
        hottest = hottest == nullptr || flow > flows.to_end_of(*hottest->trace) ? &member : hottest;
      }
    }
    const double fewest =
        admits_calls ? parameters_.fewest_rounds_to_peel : parameters_.fewest_plain_rounds;
    if (hottest != nullptr && rounds >= fewest * (1 - rounds)) {
      hottest->peels = true;
      return;
    }
  }
}

}  // namespace weft::policy
