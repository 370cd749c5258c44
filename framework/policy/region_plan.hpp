// What the policy orders tier 2 to compile as one function.
#pragma once

#include <vector>

#include "policy/profile.hpp"

namespace weft::policy {

struct RegionPlan {
  struct Member {
    TraceProfile* trace;
    /// It can be entered from outside. Otherwise a bridge becomes a branch, and a root a label.
    bool is_entry = false;
    /// It is the root of a loop within another of the region, and has no entry for that reason.
    bool is_nested = false;
    bool widens = false;  ///< It is an entry whose range checks may become one.
    bool peels = false;   ///< Its end is the back edge by which its loop is peeled.
    /// Its end counts down to a stop in the run time. Tier 2 code reports nothing else, so every
    /// path has a checkpoint that could become the reason to trace its tree anew.
    bool has_checkpoint = false;
    /// For each of its guards. It is zero only for one that has never failed.
    std::vector<float> failure_rates = {};
  };
  using Members = std::vector<Member>;  ///< The entries come first.

  /// The code that takes the place of a call. Its entries are its roots, which only the region can
  /// enter, and the call goes to the first of them.
  struct Callee {
    const GuardProfile* call;  ///< The guard that comes right after the call.
    Members members;
  };

  Members members;
  std::vector<Callee> callees;
};

}  // namespace weft::policy
