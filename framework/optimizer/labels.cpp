#include "optimizer/labels.hpp"

#include <algorithm>
#include <optional>

namespace weft::optimizer {
namespace {

using ir::BlockId;

/// The search starts again for each label that it opens, so a huge graph goes without.
constexpr std::size_t most_inner_labels = 200;
/// A loop is swept several times for each sweep of the loop around it.
constexpr std::ptrdiff_t deepest_nest = 2;

}  // namespace

/// Tries to order the inner labels. It stops at the first one that turns out to be open.
class Labels::Search {
 public:
  explicit Search(std::vector<Label>& all) : all_(all), owners_(all.size()) {}

  /// Returns that label, if there is one.
  std::optional<BlockId> run() {
    for (Label& label : all_) {
      label.body.clear();
      label.below.clear();
    }
    for (root_ = 0; root_ < all_.size() && !to_open_; ++root_) {
      if (all_[root_].is_open) {
        visit_successors(root_);
        std::ranges::reverse(all_[root_].below);
        order_loops();
      }
    }
    return to_open_;
  }

 private:
  void visit_successors(BlockId label) {
    for (const BlockId next : all_[label].successors) {
      if (all_[next].is_open) {
        continue;
      }
      if (!owners_[next]) {
        owners_[next] = root_;
        path_.insert(next);
        visit_successors(next);
        path_.erase(next);
        all_[root_].below.push_back(next);
      } else if (owners_[next] != root_) {
        to_open_ = next;
      } else if (path_.contains(next)) {
        all_[next].body.insert(next);
        add_to_loop(next, label);
      }
    }
  }

  /// Goes backwards from a back edge. Only the head may stand in the way to an open label.
  void add_to_loop(BlockId head, BlockId label) {
    if (all_[label].is_open) {
      to_open_ = head;
    } else if (all_[head].body.insert(label).second) {
      for (const BlockId earlier : all_[label].predecessors) {
        add_to_loop(head, earlier);
      }
    }
  }

  void order_loops() {
    const std::vector<BlockId>& order = all_[root_].below;
    for (const BlockId label : order) {
      std::ptrdiff_t depth = 0;
      for (const BlockId head : order) {
        const bool is_within = all_[head].body.contains(label);
        depth += is_within ? 1 : 0;
        if (is_within && head != label) {
          all_[head].below.push_back(label);
        }
      }
      if (depth > deepest_nest && !to_open_) {
        to_open_ = label;
      }
    }
  }

  std::vector<Label>& all_;
  std::vector<std::optional<BlockId>> owners_;
  BlockId root_ = 0;
  std::set<BlockId> path_;
  std::optional<BlockId> to_open_;
};

Labels::Labels(const ir::Trace& trace, bool finds_inner) : all_(trace.blocks.size()) {
  find_jumps(trace);
  const auto may_be_inner = [&](const Label& label) {
    return &label >= all_.data() + trace.entry_count && !label.predecessors.empty();
  };
  if (!finds_inner ||
      std::cmp_greater(std::ranges::count_if(all_, may_be_inner), most_inner_labels)) {
    return;
  }
  for (Label& label : all_) {
    label.is_open = !may_be_inner(label);
  }
  while (const std::optional<BlockId> label = Search(all_).run()) {
    all_[*label].is_open = true;
  }
}

/// A jump in a bridge counts as one from the label that the bridge branches off from.
void Labels::find_jumps(const ir::Trace& trace) {
  std::vector<std::optional<BlockId>> trunks(trace.blocks.size());
  for (BlockId block = 0; block < trace.blocks.size(); ++block) {
    const BlockId label = trunks[block].value_or(block);
    for (const ir::Operation& operation : trace.blocks[block].operations) {
      if (operation.opcode == ir::Opcode::Branch) {
        trunks[operation.target] = label;
      } else if (operation.opcode == ir::Opcode::Jump) {
        all_[label].successors.push_back(operation.target);
        all_[operation.target].predecessors.push_back(label);
        all_[operation.target].is_peeled |= operation.flags.has(ir::Flag::Peel);
      }
    }
  }
}

}  // namespace weft::optimizer
