// Finds out which paths of the hot trees are in use, although tier 2 code counts nothing.
//
// As Arnold and Ryder do it, each tree has a copy that counts: its tier 1 code. Every few
// milliseconds the links of all trees are pointed back at that, and each gets its tier 2 code again
// after about a thousand runs. Samples are spaced by their cost. A tree that is all tier 1 is being
// sampled all the time.
//
// Samples gather in a *window* until a review closes it. Then they become the tree's history.
#pragma once

#include "policy/forest.hpp"

namespace weft::policy {

class Samples {
 public:
  Samples(const Parameters& parameters, Calendar& calendar, const Forest& forest)
      : parameters_(parameters), calendar_(calendar), forest_(forest) {}

  void add_tree(TreeProfile& tree);
  /// Drops the runs that have not been summed up, since the tree has lost some of its traces.
  void restart(TreeProfile& tree) const;

  [[nodiscard]] bool are_due() const;
  /// Returns the roots of the trees whose tier 2 code is to be set aside now.
  std::vector<TraceId> begin();
  /// Makes the next samples come sooner, to clear up a suspicion.
  void hurry() { is_in_hurry_ = true; }

  /// Whether a tree's sample is complete, now that one of its traces has polled.
  [[nodiscard]] bool is_complete(const TraceProfile& polled) const;

  /// The time since the tree's last sample ended.
  struct Interval {
    Nanoseconds whole;
    Nanoseconds in_tree;  ///< An estimate of how much of it the program spent there.
  };
  /// Adds the sample to the tree's window.
  Interval end(TreeProfile& tree);
  void close_window(TreeProfile& tree) const;

  // These three read the window.
  /// Whether the paths that used to take most of the runs take none.
  [[nodiscard]] bool has_lost_its_paths(const TreeProfile& tree) const;
  /// The end of the path that nearly all runs take, if there is one.
  [[nodiscard]] const TraceProfile* find_sole_path(const TreeProfile& tree) const;
  [[nodiscard]] bool is_hot(const TraceProfile& trace) const {
    return trace.sample.runs * parameters_.hot_trace >= trace.tree->root().sample.runs;
  }

 private:
  const Parameters& parameters_;
  Calendar& calendar_;
  const Forest& forest_;
  Nanoseconds began_ = 0;
  Nanoseconds cost_ = 0;  // Of the samples that began then.
  bool is_in_hurry_ = false;
};

}  // namespace weft::policy
