// Notices that a hot tree was made for behaviour that has ended, and has it traced anew.
//
// A guard that starts to fail announces itself. The opposite change does not: when a loop settles
// on one of its many paths, or a call on one callee, the code that was made for the variety goes on
// running, slowly and in silence. So hot trees are sampled, as Arnold and Ryder do it. Every few
// milliseconds their links are pointed back at tier 1, which counts, for a thousand runs.
// A tree seems stale if in its samples
//
//   - the paths that used to take most of its runs take none, or
//   - a hot trace has a compromise whose cause has gone: a variable promote sees few values, a
//     demoted field is not written, or a called function takes one path.
//
// It is traced anew once the program has spent as long in it, seeming so, as compiling it again
// would take. If the new tree soon goes the same way, the program alternates between phases, and
// the wait gets much longer.
#pragma once

#include "policy/fields.hpp"
#include "policy/forest.hpp"
#include "policy/inlining.hpp"
#include "policy/joins.hpp"

namespace weft::policy {

struct ReviewOutcome {
  std::vector<TraceId> stale;   ///< The roots to throw away.
  std::vector<FieldId> fields;  ///< The next write to each of these is to be reported.
};

class Reviews {
 public:
  Reviews(const Parameters& parameters, Calendar& calendar, const Forest& forest, Joins& joins,
          Inlining& inlining, Fields& fields)
      : parameters_(parameters),
        calendar_(calendar),
        forest_(forest),
        joins_(joins),
        inlining_(inlining),
        fields_(fields) {}

  void add_location(LocationId location) { retraces_.reset(location); }
  /// A tree has got a trace, or has lost some. Its behaviour is still changing.
  void note_new_shape(TreeProfile& tree);

  [[nodiscard]] bool are_samples_due() const;
  /// Returns the roots of the trees whose tier 2 code is to be set aside now, for a sample.
  std::vector<TraceId> begin_samples();
  /// Whether to review a tree, one of whose traces has just polled.
  [[nodiscard]] bool is_due(const TraceProfile& polled) const;
  /// Ends the tree's sample, and judges it.
  ReviewOutcome review(TreeProfile& tree);

 private:
  enum class Suspicion : std::uint8_t { None, Mild, Grave };

  [[nodiscard]] static bool is_hot(const TraceProfile& trace);
  [[nodiscard]] Suspicion suspect(const TreeProfile& tree) const;
  [[nodiscard]] bool has_lost_its_paths(const TreeProfile& tree) const;
  [[nodiscard]] bool is_needless(Compromises::Call call) const;
  [[nodiscard]] bool has_rested(FieldId field, const TreeProfile& tree) const;
  Nanoseconds end_sample(TreeProfile& tree, Nanoseconds now);
  ReviewOutcome acquit(TreeProfile& tree);
  void lift_verdicts(const TreeProfile& tree);
  [[nodiscard]] std::vector<const TreeProfile*> family_of(const TreeProfile& tree) const;

  const Parameters& parameters_;
  Calendar& calendar_;
  const Forest& forest_;
  Joins& joins_;
  Inlining& inlining_;
  Fields& fields_;
  ByLocation<BackOff> retraces_;
  Nanoseconds samples_began_ = 0;
  Nanoseconds cost_of_samples_ = 0;  // Of those that began then.
  bool has_suspect_ = false;         // One of them was of a tree that may soon be found stale.
};

}  // namespace weft::policy
