// Answers the questions of one recording: where it ends, what it inlines, and which fields it
// folds. It writes each compromise into the trace's profile, so that a review can undo it.
#pragma once

#include "policy/fields.hpp"
#include "policy/hotness.hpp"
#include "policy/inlining.hpp"
#include "policy/joins.hpp"

namespace weft::policy {

/// A location that a recording has come to, and how it came there.
struct Visit {
  LocationId location = 0;
  LocationId previous = 0;
  LocationId function = 0;      ///< Where this activation of the portal began; 0 if it begins here.
  LocationId caller = 0;        ///< The innermost guest function that has begun.
  std::size_t activations = 0;  ///< Of the guest function that begins here, on the traced stack.
  std::size_t depth = 0;        ///< How many guest functions wait on that stack.
  std::size_t context = 0;      ///< A hash of their positions.
  std::size_t length = 0;       ///< Of the optimized trace so far.
  bool took_back_edge = false;
  bool marks_back_edges = true;  ///< The portal has `can_enter_jit`.
  bool has_promoted = false;     ///< A promote has needed a guard since `previous`.
};

class Guide {
 public:
  struct Advisers {
    const Parameters& parameters;
    const Forest& forest;
    Hotness& hotness;
    Joins& joins;
    Inlining& inlining;
    Fields& fields;
  };

  Guide(Advisers advisers, TraceProfile& trace, Epoch now)
      : advisers_(advisers), trace_(trace), began_(now) {}

  /// For a location of the guest function in which the trace began.
  bool ends_trace(const Visit& visit);
  /// For a location of one that the trace has called. Returns nothing to inline it.
  std::optional<CallReason> reason_to_call(const Visit& visit);
  /// As `Fields::may_fold`.
  bool may_fold(FieldId field, bool is_new);
  /// As `Inlining::blame_for_length`.
  LocationId blame_for_length(const std::unordered_map<LocationId, std::size_t>& guards) {
    return advisers_.inlining.blame_for_length(guards);
  }

  void note_portal_call() { ++portal_calls_; }
  // The trace ends outside of the guest function in which it began.
  void note_jump_into_callee() { trace_.ending = TraceProfile::Ending::InCallee; }
  void note_return() { trace_.ending = TraceProfile::Ending::InCaller; }
  /// The recording has ended, with so many optimized operations.
  void finish(std::size_t length);

  [[nodiscard]] std::size_t length_limit() const { return trace_.tree->thresholds.trace_limit; }
  [[nodiscard]] std::size_t step_limit() const {
    // A tiny trace_limit must still leave room for one instruction of the guest.
    return parameters().steps_per_operation * (length_limit() + 1000);
  }
  [[nodiscard]] const Parameters& parameters() const { return advisers_.parameters; }
  [[nodiscard]] TraceProfile& trace() const { return trace_; }
  [[nodiscard]] Epoch began() const { return began_; }

 private:
  std::optional<CallReason> reason_to_call_rest(const Visit& visit);
  bool may_copy(Copies& copies, const Visit& visit, std::uint32_t most);
  [[nodiscard]] bool has_many_paths(LocationId function) const;
  CallReason compromise(CallReason reason, LocationId target);
  [[nodiscard]] std::size_t weight(std::size_t length) const;

  Advisers advisers_;
  TraceProfile& trace_;
  Epoch began_;
  // Of the trace, at each location that it has passed in its own function, and in inlined ones.
  std::vector<std::size_t> weights_;
  std::vector<std::size_t> inlined_weights_;
  std::size_t least_depth_ = SIZE_MAX;  // Of the locations that it has passed.
  std::size_t portal_calls_ = 0;
};

}  // namespace weft::policy
