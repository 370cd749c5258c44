#include "policy/callees.hpp"

#include "policy/flow.hpp"

namespace weft::policy {
namespace {

class CalleeSelection {
 public:
  CalleeSelection(const Forest& forest, const Parameters& parameters)
      : forest_(forest), parameters_(parameters) {}

  std::optional<RegionPlan::Members> run(LocationId start) {
    if (!add_root(start)) {
      return std::nullopt;
    }
    // NOLINTNEXTLINE(modernize-loop-convert): a tree adds the roots that it leaves for.
    for (std::size_t next = 0; next < roots_.size(); ++next) {
      if (!add_tree(*roots_[next])) {
        return std::nullopt;
      }
    }
    return std::move(members_);
  }

 private:
  /// A call within the callee would have the frames written after all.
  static bool fits(const TraceProfile* trace) {
    return trace != nullptr && !trace->is_tracelet && trace->may_be_inlined && !trace->calls_guest;
  }

  /// Returns whether the location's tree is among the callee's.
  bool add_root(LocationId location) {
    const TreeProfile* tree = forest_.tree_at(location);
    if (tree == nullptr || !fits(&tree->root())) {
      return false;
    }
    if (std::ranges::count(roots_, &tree->root()) == 0) {
      roots_.push_back(&tree->root());
    }
    return true;
  }

  /// Returns false if the callee has grown too large, or the tree is not worth it.
  bool add_tree(TraceProfile& root) {
    double rounds = 0;
    double leaks = 0;  // The runs that go on in other code, and so take a slow way back.
    std::vector<TraceProfile*> traces = {&root};
    while (!traces.empty()) {
      TraceProfile& trace = *traces.back();
      traces.pop_back();
      const bool is_root = &trace == &root;
      members_.insert(is_root ? members_.begin() + entries_++ : members_.end(),
                      {.trace = &trace, .is_entry = is_root});
      for (const GuardProfile& guard : trace.guards) {
        if (fits(guard.bridge)) {
          traces.push_back(guard.bridge);
        } else {
          leaks += flow_out_of(trace, guard);
        }
      }
      if (trace.next == root.tree->location) {
        rounds += flow_to_end(trace);
      } else if (!trace.returns && !add_root(trace.next)) {
        leaks += flow_to_end(trace);
      }
    }
    const double arrivals = 1 - rounds;
    return guards_in(members_) <= parameters_.callee_guards &&
           leaks * parameters_.rare_leak <= arrivals &&
           arrivals * parameters_.most_inlined_rounds >= 1;
  }

  const Forest& forest_;
  const Parameters& parameters_;
  std::vector<TraceProfile*> roots_;
  RegionPlan::Members members_;
  std::ptrdiff_t entries_ = 0;
};

}  // namespace

std::optional<RegionPlan::Members> plan_callee(LocationId location, const Forest& forest,
                                               const Parameters& parameters) {
  return CalleeSelection(forest, parameters).run(location);
}

std::size_t guards_in(const RegionPlan::Members& members) {
  std::size_t guards = 0;
  for (const RegionPlan::Member& member : members) {
    guards += member.trace->guards.size();
  }
  return guards;
}

}  // namespace weft::policy
