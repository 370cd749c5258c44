#include "runtime/region.hpp"

#include <algorithm>
#include <queue>
#include <unordered_set>

#include "optimizer/widen.hpp"

namespace weft::runtime {
namespace {

using ir::Opcode;
using ir::Operation;

/// LLVM's time grows faster than the number of guards.
constexpr std::size_t most_guards = 300;
/// Without a limit, a tree that keeps growing would cost quadratic time.
constexpr std::uint32_t most_recompiles = 4;
/// Another tree that has its tier 2 code already is copied only this often.
constexpr std::uint32_t most_copies = 2;
/// A way is left out if the hot fragment runs this many times as often.
constexpr std::uint64_t coldness = 200;
/// Peeling doubles a loop's code, so it needs this many rounds an entry to pay.
constexpr std::uint64_t fewest_rounds_to_peel = 4;

const Operation& end_of(const Fragment& fragment) {
  return fragment.trace.blocks[0].operations.back();
}

/// Tier 2 does not count, so a fragment may have run less often, as it seems, than its bridges.
std::uint64_t times_run(const Fragment& fragment) {
  const std::uint64_t counted =
      fragment.parent != nullptr ? fragment.parent->times_taken() : fragment.runs;
  return std::max(counted, fragment.times_left_early()) + 1;
}

std::uint64_t times_completed(const Fragment& fragment) {
  return times_run(fragment) - fragment.times_left_early();
}

/// Chooses the members, hottest way first.
class Selection {
 public:
  Selection(Fragment& hot, const Roots& roots) : roots_(roots), floor_(times_run(hot) / coldness) {
    // With its ancestors if they may be compiled again: then a loop closes within the region.
    std::vector<Fragment*> path{&hot};
    std::size_t guards = hot.exits.size();
    while (path.back()->parent != nullptr) {
      guards += path.emplace_back(path.back()->parent->owner)->exits.size();
    }
    if (path.back()->times_optimized >= most_recompiles || guards > most_guards) {
      path.resize(1);
    }
    entries.push_back(path.back());
    std::for_each(path.rbegin(), path.rend(), [&](Fragment* each) { add(*each); });
    while (!ways_.empty()) {
      Fragment* next = std::get<Fragment*>(ways_.top());
      ways_.pop();
      consider(*next);
    }
  }

  [[nodiscard]] bool has(const Fragment* fragment) const { return chosen_.contains(fragment); }

  std::vector<Fragment*> entries;

 private:
  void offer(Fragment* fragment, std::uint64_t count) {
    if (fragment != nullptr && count >= floor_) {
      ways_.emplace(count, fragment->id, fragment);
    }
  }

  void add(Fragment& fragment) {
    chosen_.insert(&fragment);
    guards_ += fragment.exits.size();
    for (const Exit& exit : fragment.exits) {
      offer(exit.bridge.get(), exit.times_taken());
    }
    if (const auto next = roots_.find(anchor_of(end_of(fragment))); next != roots_.end()) {
      offer(next->second.get(), times_completed(fragment));
    }
  }

  void consider(Fragment& fragment) {
    const bool is_root = fragment.parent == nullptr;
    if (has(&fragment) || guards_ + fragment.exits.size() > most_guards ||
        (is_root && fragment.times_optimized >= most_copies)) {
      return;
    }
    if (is_root) {
      entries.push_back(&fragment);
    }
    add(fragment);
  }

  const Roots& roots_;
  std::uint64_t floor_;
  std::priority_queue<std::tuple<std::uint64_t, std::uint32_t, Fragment*>> ways_;
  std::unordered_set<const Fragment*> chosen_;
  std::size_t guards_ = 0;
};

/// Joins the members' traces.
class Assembly {
 public:
  explicit Assembly(const Selection& selection) : selection_(selection) {}

  Region run() {
    trace().entry_count = selection_.entries.size();
    for (Fragment* entry : selection_.entries) {
      labels_[&entry->link()] = trace().new_block();
      region_.members.push_back(entry->shared_from_this());
    }
    for (const Fragment* entry : selection_.entries) {
      add_tree(*entry);
    }
    return std::move(region_);
  }

 private:
  struct BackEdge {
    std::uint64_t count;
    ir::BlockId block;
  };

  ir::Trace& trace() { return region_.trace; }

  void add_tree(const Fragment& entry) {
    label_ = labels_.at(&entry.link());
    back_edges_.clear();
    std::vector<ir::Value> parameters;
    for (const ir::Value parameter : entry.trace.blocks[0].parameters) {
      parameters.push_back(trace().new_variable(parameter.type()));
    }
    trace().blocks[label_].parameters = parameters;
    add_fragment(entry, label_, parameters);

    std::uint64_t rounds = 0;
    for (const BackEdge& edge : back_edges_) {
      rounds += edge.count;
    }
    const std::uint64_t arrivals = times_run(entry) - std::min(rounds, times_run(entry));
    if (!back_edges_.empty() && rounds >= fewest_rounds_to_peel * arrivals) {
      const BackEdge& hottest = *std::ranges::max_element(back_edges_, {}, &BackEdge::count);
      trace().blocks[hottest.block].operations.back().flags.set(ir::Flag::Peel);
    }
  }

  void add_fragment(const Fragment& fragment, ir::BlockId block,
                    const std::vector<ir::Value>& inputs) {
    ir::Renaming renaming;
    for (std::size_t index = 0; index < inputs.size(); ++index) {
      renaming.bind(fragment.trace.blocks[0].parameters[index], inputs[index]);
    }
    std::uint64_t reaching = times_run(fragment);
    for (const Operation& original : fragment.trace.blocks[0].operations) {
      Operation operation = renaming.copy(original, trace());
      if (operation.snapshot) {
        const std::uint64_t taken = exit_of(operation).times_taken();
        operation.failure_rate = static_cast<float>(taken) / static_cast<float>(reaching);
        reaching -= taken;
        take_in_bridge(operation);
      } else if (const auto label = labels_.find(anchor_of(operation)); label != labels_.end()) {
        operation.opcode = Opcode::Jump;
        operation.address = 0;
        operation.target = label->second;
        if (operation.target == label_) {
          back_edges_.push_back({reaching, block});
        }
      }
      trace().blocks[block].operations.push_back(std::move(operation));
    }
  }

  void take_in_bridge(Operation& guard) {
    const std::shared_ptr<Fragment>& bridge = exit_of(guard).bridge;
    if (!selection_.has(bridge.get()) || labels_.contains(&bridge->link())) {
      return;
    }
    region_.members.push_back(bridge);
    guard.opcode = Opcode::Branch;
    guard.address = 0;
    guard.target = trace().new_block();
    add_fragment(*bridge, guard.target, std::exchange(guard.snapshot, nullptr)->values);
  }

  const Selection& selection_;
  Region region_;
  std::unordered_map<const ir::Link*, ir::BlockId> labels_;
  ir::BlockId label_ = 0;  // Of the tree that is being added.
  std::vector<BackEdge> back_edges_;
};

}  // namespace

Region grow_region(Fragment& hot, const Roots& roots, optimizer::PassSet passes) {
  Region region = Assembly(Selection(hot, roots)).run();
  for (ir::BlockId entry = 0; entry < region.trace.entry_count; ++entry) {
    const Fragment& fragment = *region.members[entry];
    if (passes.has(optimizer::Pass::Widen) && fragment.may_widen) {
      optimizer::widen_range_checks(region.trace, entry, ir::word_of(&fragment.fallback));
    }
  }
  return region;
}

}  // namespace weft::runtime
