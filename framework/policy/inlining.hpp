// Finds the guest functions that are better called than inlined: those that make a trace too long,
// and those whose polymorphic calls would multiply with their callers'.
//
// A verdict lapses with time, later for each relapse, and at once when a review sees that the
// function has become simple.
#pragma once

#include <unordered_map>

#include "policy/by_location.hpp"

namespace weft::policy {

/// Why a trace calls a guest function, or the rest of one.
enum class CallReason : std::uint8_t {
  GuestLoop,
  TooLarge,
  Polymorphic,
  Recursion,
  Tracelet,
  Join
};

class Inlining {
 public:
  Inlining(const Parameters& parameters, const Calendar& calendar)
      : parameters_(parameters), calendar_(calendar) {}

  void add_location(LocationId location) { states_.reset(location); }

  /// Whether that verdict stands against the function with this entry.
  [[nodiscard]] bool is_too_large(LocationId function) const {
    return calendar_.epoch() < states_[function].verdict_ends;
  }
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

 private:
  struct State {
    // As the entry of a function:
    Epoch verdict_ends = 0;
    BackOff relapses = {};
    std::uint32_t guards = 0;     ///< How many it had when it was last found too large.
    Epoch polymorphism_ends = 0;  ///< Until then, it counts as having a polymorphic call.
    // As a call:
    LocationId callee = 0;     ///< The last one that a guard chose here.
    Epoch variation_ends = 0;  ///< Until then, it counts as polymorphic.
  };

  const Parameters& parameters_;
  const Calendar& calendar_;
  ByLocation<State> states_;
};

}  // namespace weft::policy
