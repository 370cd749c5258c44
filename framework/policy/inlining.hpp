// Finds the guest functions that are better called than inlined.
//
// A bridge that starts in an inlined function records the rest of that function and of all its
// callers again. So the paths through a row of such functions multiply:
//
//   f(); g(); h()     with four paths each: 64 traces inlined, but 13 called
//
// One branchy function is found by the bridges that it causes. A row of them is not, or only after
// hundreds of long bridges, since the later ones are hardly reached before the earlier have theirs.
// It shows as a tree of tier 1 that gets long bridges, and still often ends in the blackhole. Then
// all that it inlines is suspect, except what is small or has been seen to take one path.
//
// A verdict lapses with time, later for each relapse, and at once when a review sees that the
// function has become simple.
#pragma once

#include <unordered_map>

#include "policy/by_location.hpp"

namespace weft::policy {

/// Why a trace calls a guest function, or the rest of one.
enum class CallReason : std::uint8_t { GuestLoop, TooLarge, TooBranchy, Polymorphic, Recursion, Tracelet, Join };

class Inlining {
 public:
  Inlining(const Parameters& parameters, const Calendar& calendar)
      : parameters_(parameters), calendar_(calendar) {}

  void add_location(LocationId location) { states_.reset(location); }

  /// The verdict that stands against the function with this entry.
  [[nodiscard]] std::optional<CallReason> verdict(LocationId function) const;
  /// Whether the verdict would no longer be given to a function that takes one path, on which it
  /// has so many guards.
  [[nodiscard]] bool would_acquit(LocationId function, std::size_t guards) const;
  void acquit(LocationId function);

  /// Notes that a guard at `call`, within the function `caller`, has chosen `callee`. Returns
  /// whether inlining it would give each callee of that call a bridge for each one of its own.
  bool multiplies_callees(LocationId call, LocationId caller, LocationId callee);

  /// A trace has grown too long. Blames the inlined function with the most guards, and returns it.
  /// Returns 0 if all have been blamed already.
  LocationId blame_for_length(const std::unordered_map<LocationId, std::size_t>& guards);
  /// Counts a new bridge against the functions in which it starts.
  void blame_for_bridge(TraceProfile& bridge);
  static void forget_bridge(const TraceProfile& bridge);

 private:
  struct State {
    // As the entry of a function:
    CallReason verdict = CallReason::TooBranchy;
    Epoch verdict_ends = 0;
    BackOff relapses = {};
    std::uint32_t guards = 0;     ///< How many it had when it was found too large.
    Epoch polymorphism_ends = 0;  ///< Until then, it counts as having a polymorphic call.
    // As a call:
    LocationId callee = 0;     ///< The last one that a guard chose here.
    Epoch variation_ends = 0;  ///< Until then, it counts as polymorphic.
  };

  /// Returns false if the function was not being inlined anyway.
  bool convict(LocationId function, CallReason reason);

  const Parameters& parameters_;
  const Calendar& calendar_;
  ByLocation<State> states_;
};

}  // namespace weft::policy
