// Decides which quasi-immutables fold.
//
// Each write to a folded field costs the code that read it. A field that is written too often is
// demoted: traces load it like any other. Then its writes go unseen, so a review of a hot tree that
// loads it has the next one reported. If none comes, the field has come to rest, and folds again.
#pragma once

#include <optional>
#include <unordered_map>

#include "policy/calendar.hpp"

namespace weft::policy {

/// A field is known by its address.
using FieldId = std::uintptr_t;

class Fields {
 public:
  Fields(const Parameters& parameters, const Calendar& calendar)
      : parameters_(parameters), calendar_(calendar) {}

  /// `is_new` says that no recording has met this object before. Another may have had its address.
  bool may_fold(FieldId field, bool is_new);

  /// What a write has thrown away. New code is being recorded, or has run at most once.
  enum class Cost : std::uint8_t { Nothing, Code, NewCode };
  void count_write(FieldId field, Cost cost);

  /// Call when the field's next write will be reported.
  void begin_watch(FieldId field);
  /// Whether it has been watched, and not written, ever since `time`.
  [[nodiscard]] bool has_rested_since(FieldId field, Nanoseconds time) const;
  /// Lets it fold again, on probation: one costly write demotes it.
  void restore(FieldId field);

  /// Forgets the fields that have been neither written nor watched for an era.
  void begin_era();

 private:
  struct State {
    DecayingCount rewrites;  ///< By eras.
    bool is_demoted = false;
    std::optional<Nanoseconds> resting_since;
    Epoch last_era = 0;  ///< In which it was last written or watched.
  };

  State& touch(FieldId field);

  const Parameters& parameters_;
  const Calendar& calendar_;
  std::unordered_map<FieldId, State> states_;  // Only of those whose writes have cost code.
};

}  // namespace weft::policy
