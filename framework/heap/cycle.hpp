// A collection of old space in steps, each of which shares a short pause with a scavenge.
//
//   Idle -> Preparing -> Marking -> Evacuating -> Sweeping -> Releasing -> Idle
//
// Preparing gets the memory of the bitmap, which the marker would touch all over in its first step.
// Marking ends in a step that finds all that is alive, and clears the weak references to the rest.
// If regions are to be emptied, the marker then stays at work, and each further step completes it
// again and moves a few. Releasing gives spare memory back to the system.
//
// The guest pays for its own garbage: each byte by which old space grows buys so much work that the
// cycle ends within the budget. A step stops when its time is up, though. If it leaves a debt, the
// next one comes sooner, so a heap that is slow to mark gets more pauses rather than longer ones.
#pragma once

#include <optional>
#include <vector>

#include "heap/marker.hpp"
#include "heap/sweeper.hpp"

namespace weft::heap {

class Cycle {
 public:
  enum class Phase : std::uint8_t { Idle, Preparing, Marking, Evacuating, Sweeping, Releasing };

  explicit Cycle(detail::HeapState& heap) : heap_(heap) {}

  [[nodiscard]] Phase phase() const { return phase_; }
  /// Whether old space has grown enough for a step, or for a new cycle.
  [[nodiscard]] bool is_due() const;
  /// The bytes that the guest may allocate before the next step.
  [[nodiscard]] std::size_t interval() const { return interval_; }
  /// Whether the next step can do its work only if young space is empty.
  [[nodiscard]] bool needs_empty_young_space() const { return marker_ && is_nearly_marked_; }

  /// These go around every scavenge.
  void before_scavenge();
  void after_scavenge();

  /// Starts a cycle if one is due, and does some of its work. Returns true if that has found the
  /// dead, so that native data and doomed stacks are waiting for their end.
  bool step();

  /// After this, old space can be walked. The phase must not be Evacuating.
  void finish_sweeping();
  /// For a full collection, which must follow.
  void abandon();

  // For the verifier. Each is null outside of its phases.
  [[nodiscard]] const Bitmap* marks() const { return marks_ ? &*marks_ : nullptr; }
  [[nodiscard]] const Marker* marker() const { return marker_ ? &*marker_ : nullptr; }
  [[nodiscard]] const Sweeper* sweeper() const { return sweeper_ ? &*sweeper_ : nullptr; }

 private:
  void begin();
  void prepare(Quota& quota);
  void begin_marking();
  bool mark(Quota& quota);
  void end_marking();
  void sweep(Quota& quota);
  void release();
  [[nodiscard]] Quota next_quota();
  void cover_old_space();
  [[nodiscard]] Regions regions() const;

  detail::HeapState& heap_;
  Phase phase_ = Phase::Idle;
  std::optional<Bitmap> marks_;
  Candidates candidates_;
  std::optional<Marker> marker_;
  std::optional<Sweeper> sweeper_;
  std::vector<std::size_t> fragmented_;  // The regions that the last sweep has chosen.

  bool is_nearly_marked_ = false;  // The last step ran out of things to scan.
  unsigned failed_completions_ = 0;
  std::size_t prepared_words_ = 0;  // Of old space.
  std::uint64_t tenured_at_last_step_ = 0;
  std::size_t used_at_start_ = 0;
  std::size_t used_at_last_step_ = 0;
  std::size_t pace_ = 0;       // The bytes to mark for each byte of growth.
  std::size_t debt_ = 0;       // In words.
  std::size_t rescanned_ = 0;  // The slots that scavenges have given the marker since a step.
  std::size_t interval_ = SIZE_MAX;
};

}  // namespace weft::heap
