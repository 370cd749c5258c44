// Sorts the labels of a graph by whether knowledge can be carried into them.
//
// An *open* label starts with none: it is an entry, or can be reached from two open labels, or
// heads a loop that has a second way in. Any other is an *inner* label of the one open label that
// leads to it. The inner labels can be swept in an order in which each comes after all that jump
// forward to it.
#pragma once

#include <set>
#include <vector>

#include "ir/trace.hpp"

namespace weft::optimizer {

class Labels {
 public:
  /// Without `finds_inner`, all are open.
  Labels(const ir::Trace& trace, bool finds_inner);

  [[nodiscard]] bool is_inner(ir::BlockId label) const { return !all_[label].is_open; }
  /// In that order.
  [[nodiscard]] const std::vector<ir::BlockId>& inner_labels_of(ir::BlockId open) const {
    return all_[open].below;
  }

  [[nodiscard]] bool is_loop(ir::BlockId inner) const { return !all_[inner].body.empty(); }
  /// The other labels in the loop, in that order.
  [[nodiscard]] const std::vector<ir::BlockId>& rest_of_loop(ir::BlockId inner) const {
    return all_[inner].below;
  }
  /// Whether one of the jumps to it has the flag `peel`.
  [[nodiscard]] bool is_peeled(ir::BlockId inner) const { return all_[inner].is_peeled; }

 private:
  struct Label {
    bool is_open = true;
    bool is_peeled = false;
    std::vector<ir::BlockId> successors = {};
    std::vector<ir::BlockId> predecessors = {};
    std::set<ir::BlockId> body = {};  ///< Of the loop that it heads, with itself.
    std::vector<ir::BlockId> below = {};
  };
  class Search;

  void find_jumps(const ir::Trace& trace);

  std::vector<Label> all_;  // By block.
};

}  // namespace weft::optimizer
