// Decides when tier 2 compiles a trace, and what goes into the region with it.
//
// A region starts from the hot trace and its ancestors, and grows along the hottest paths, into
// bridges and into the trees that they leave for, until it has as many guards as LLVM can take.
// What room is left goes to the loops that it calls; see callees.hpp.
#pragma once

#include <span>

#include "policy/forest.hpp"
#include "policy/joins.hpp"
#include "policy/region_plan.hpp"

namespace weft::policy {

class Regions {
 public:
  Regions(const Parameters& parameters, Calendar& calendar, const Forest& forest,
          const Joins& joins)
      : parameters_(parameters), calendar_(calendar), forest_(forest), joins_(joins) {}

  /// Tier 1 code reports once in so many runs. It is a power of two.
  [[nodiscard]] std::uint32_t poll_interval() const {
    return std::bit_floor(
        std::min(parameters_.tier2_threshold.value, parameters_.poll_interval.value));
  }
  /// Counts one such report, and returns whether the trace is likely to repay tier 2.
  bool count_poll(TraceProfile& trace) const;

  /// Counts a failure of a guard that had never failed before its region was compiled. Returns
  /// whether the region has had so many that it is better dropped.
  bool count_detour(DecayingCount& taken) const {
    return taken.add(1, calendar_.era()) == parameters_.most_detours;
  }

  RegionPlan plan(TraceProfile& hot);
  /// The region `unit`, which starts at `first`, holds `member`. That must get hot again to be
  /// compiled again.
  static void note_compiled(TraceProfile& member, std::uint32_t unit, const TraceProfile& first) {
    member.tiering.heat = {};
    member.tiering.region = unit;
    member.tiering.host = first.tree->location;
  }
  static void note_retired(TraceProfile& member, std::uint32_t unit) {
    if (member.tiering.region == unit) {
      member.tiering.region = member.tiering.host = 0;
    }
  }
  /// Lets other traces go first, in case it was this one that LLVM could not compile.
  void back_off(TraceProfile& trace) const {
    trace.tiering.heat = {};
    trace.tiering.back_off.fail(parameters_.most_doublings, calendar_.era(),
                                parameters_.most_doublings);
  }
  static void set_entry(TraceProfile& trace, bool is_entry) { trace.tiering.is_entry = is_entry; }

 private:
  class Selection;

  void inline_callees(RegionPlan& plan) const;
  void fill_in(RegionPlan::Members& members);
  void choose_back_edge_to_peel(RegionPlan::Members& members, const TraceProfile& entry) const;

  const Parameters& parameters_;
  Calendar& calendar_;
  const Forest& forest_;
  const Joins& joins_;
  DecayingCount guards_compiled_;  // By eras.
};

}  // namespace weft::policy
