// Notices that a hot tree was made for behaviour that has ended, and has it traced anew.
//
// A guard that starts to fail announces itself. The opposite change does not: when a loop settles
// on one of its many paths, or a call on one callee, the code that was made for the variety goes on
// running, slowly and in silence. So each sample of a tree is reviewed. The tree seems stale if
//
//   - the paths that used to take most of its runs take none, or
//   - a hot trace has a compromise whose cause has gone: a variable promote sees few values, a
//     demoted field is not written, or a called function takes one path.
//
// It is traced anew once the program has spent as long in it, seeming so, as compiling it again
// would take. So the loss is at most twice the least possible. If the new tree soon goes the same
// way, the program alternates between phases, and the wait gets much longer.
#pragma once

#include "policy/fields.hpp"
#include "policy/inlining.hpp"
#include "policy/joins.hpp"
#include "policy/samples.hpp"

namespace weft::policy {

struct ReviewOutcome {
  std::vector<TraceId> stale;   ///< The roots to throw away.
  std::vector<FieldId> fields;  ///< The next write to each of these is to be reported.
};

class Reviews {
 public:
  Reviews(const Parameters& parameters, const Calendar& calendar, const Forest& forest,
          Samples& samples, Joins& joins, Inlining& inlining, Fields& fields)
      : parameters_(parameters),
        calendar_(calendar),
        forest_(forest),
        samples_(samples),
        joins_(joins),
        inlining_(inlining),
        fields_(fields) {}

  void add_location(LocationId location) { retraces_.reset(location); }
  void add_tree(TreeProfile& tree) const { tree.review.born = calendar_.last_read(); }
  /// A tree has got a bridge, or has lost some, so its behaviour is still changing.
  void note_new_shape(TreeProfile& tree);

  /// Ends the tree's sample, and judges it.
  ReviewOutcome review(TreeProfile& tree);

 private:
  enum class Suspicion : std::uint8_t { None, Mild, Grave };
  /// A tree, and those of the joins behind it.
  using Family = std::vector<const TreeProfile*>;

  [[nodiscard]] Suspicion suspect(const TreeProfile& tree) const;
  [[nodiscard]] bool is_needless(LocationId call) const;
  [[nodiscard]] bool has_rested(FieldId field, const TreeProfile& tree) const;
  [[nodiscard]] Family family_of(const TreeProfile& tree) const;
  ReviewOutcome keep(TreeProfile& tree);
  bool is_worth_retracing(TreeProfile& tree, const Family& family, Suspicion suspicion,
                          Samples::Interval interval);
  void lift_verdicts(const TreeProfile& tree);

  const Parameters& parameters_;
  const Calendar& calendar_;
  const Forest& forest_;
  Samples& samples_;
  Joins& joins_;
  Inlining& inlining_;
  Fields& fields_;
  ByLocation<BackOff> retraces_;
};

}  // namespace weft::policy
