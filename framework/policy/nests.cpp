#include "policy/nests.hpp"

#include <algorithm>

#include "policy/flow.hpp"

namespace weft::policy {
namespace {

using Member = RegionPlan::Member;
using Trees = std::vector<const TreeProfile*>;

/// The trees that one leads to within the region, itself first.
Trees reached_from(const TreeProfile* start, const RegionPlan::Members& members) {
  Trees reached{start};
  for (std::size_t next = 0; next < reached.size(); ++next) {
    for (const Member& from : members) {
      for (const Member& to : members) {
        const TreeProfile* tree = to.trace->tree;
        if (from.trace->tree == reached[next] && to.trace->parent == nullptr &&
            from.trace->next == tree->location && std::ranges::count(reached, tree) == 0) {
          reached.push_back(tree);
        }
      }
    }
  }
  return reached;
}

/// A long loop gains nothing from what is known before it, and needs its entry to be entered in
/// its midst. One with a call needs a first round to go back to.
bool is_worth_nesting(const TreeProfile& loop, const Parameters& parameters) {
  double rounds = 0;
  for (const TraceProfile* trace : loop.traces) {
    if (trace->next == loop.location) {
      if (trace->calls_guest && !trace->is_tracelet) {
        return false;
      }
      rounds += flow_to_end(*trace);
    }
  }
  return (1 - rounds) * parameters.most_nested_rounds >= 1;
}

/// Whether it is on a cycle with another entry, and that cycle comes to it from before it.
bool is_within_another(const TreeProfile& loop, const RegionPlan::Members& members) {
  const Trees later = reached_from(&loop, members);
  const auto is_on_cycle = [&](const Member& member) {
    return member.trace->tree != &loop && std::ranges::count(later, member.trace->tree) != 0;
  };
  const auto enters_loop = [&](const Member& member) {
    return member.trace->next == loop.location && member.trace->goes_forward && is_on_cycle(member);
  };
  const auto is_way_in = [&](const Member& member) {
    return member.is_entry && member.trace->parent == nullptr && is_on_cycle(member) &&
           std::ranges::count(reached_from(member.trace->tree, members), &loop) != 0;
  };
  return std::ranges::any_of(members, enters_loop) && std::ranges::any_of(members, is_way_in);
}

}  // namespace

void nest_loops(RegionPlan::Members& members, const TraceProfile* kept,
                const Parameters& parameters) {
  for (Member& member : members) {
    const TraceProfile& trace = *member.trace;
    if (member.is_entry && trace.parent == nullptr && &trace != kept &&
        is_worth_nesting(*trace.tree, parameters) && is_within_another(*trace.tree, members)) {
      member.is_entry = false;
      member.is_nested = true;
    }
  }
  RegionPlan::Members others;
  std::ranges::remove_copy_if(members, std::back_inserter(others), &Member::is_entry);
  std::erase_if(members, [](const Member& member) { return !member.is_entry; });
  members.insert(members.end(), others.begin(), others.end());
}

}  // namespace weft::policy
