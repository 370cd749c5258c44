#include "policy/forest.hpp"

#include <utility>

namespace weft::policy {

void Forest::add(TraceProfile& trace) {
  TreeProfile& tree = *trace.tree;
  if (trace.origin != nullptr) {
    assert(trace.origin->bridge == nullptr && tree_at(tree.location) == &tree);
    trace.origin->bridge = &trace;
  } else {
    assert(tree_at(tree.location) == nullptr);
    sites_[tree.location].tree = trees_[trace.id] = &tree;
    if (!trace.is_tracelet) {
      traced_trees_[trace.id] = &tree;
    }
  }
  tree.traces.push_back(&trace);
  tree.operations += trace.operations;
}

std::vector<TraceProfile*> Forest::remove(TraceProfile& trace) {
  TreeProfile& tree = *trace.tree;
  assert(tree_at(tree.location) == &tree);
  if (trace.origin == nullptr) {
    sites_[tree.location].tree = nullptr;
    trees_.erase(trace.id);
    traced_trees_.erase(trace.id);
    return std::exchange(tree.traces, {});
  }
  trace.origin->former_runs += trace.runs;
  trace.origin->bridge = nullptr;
  std::vector<TraceProfile*> removed = {&trace};
  for (std::size_t next = 0; next < removed.size(); ++next) {
    tree.operations -= removed[next]->operations;
    for (GuardProfile& guard : removed[next]->guards) {
      if (guard.bridge != nullptr) {
        removed.push_back(std::exchange(guard.bridge, nullptr));
      }
    }
  }
  std::erase_if(tree.traces, [](const TraceProfile* each) {
    return each->origin != nullptr && each->origin->bridge != each;
  });
  return removed;
}

}  // namespace weft::policy
