// Finds the live objects of old space, all at once or in steps between which the guest runs.
//
// It replaces each reference to a forwarder as it passes. An instance marks its class. At the end
// nothing that is alive refers to anything that is not: ephemerons have fired, and weak slots, weak
// roots, class entries and pins of the dead are cleared.
//
// Between steps it keeps this invariant, which `verify` checks:
//
//   If a marked object's strong slot holds an unmarked old one, then that slot is waiting to be
//   scanned, or is in the remembered set.
//
// The barrier upholds it by remembering each store of an object into old space, and what is
// remembered is scanned again. That is *incremental update*. Unlike a snapshot, it needs no barrier
// for what a store overwrites, none for a weak read, and none for filling a new object, which
// starts unmarked wherever it lies. So every barrier that compiled code leaves out for the
// scavenger's sake is needless here too.
//
// Young objects are ignored, and frames have no barrier. So marking can end only in a pause in
// which young space is empty, the frames are scanned once more, and all that they lead to gets
// marked.
#pragma once

#include <span>
#include <vector>

#include "heap/bitmap.hpp"
#include "heap/candidates.hpp"
#include "heap/ephemerons.hpp"
#include "heap/mark_stack.hpp"
#include "heap/quota.hpp"
#include "heap/stack_table.hpp"

namespace weft::heap {

class Marker {
 public:
  /// `marks` must be clear, and cover old space whenever the marker is called.
  Marker(detail::HeapState& heap, Bitmap& marks, Candidates& candidates);

  /// Marks what the frames hold now.
  void mark_frames();
  /// Returns true when nothing is left that is known to need scanning.
  bool advance(Quota& quota);
  /// Young space must be empty. Returns true if all that is alive is marked now.
  bool try_to_complete(Quota& quota);
  /// After that, and before the guest runs: dooms stacks, and clears the weak references to the
  /// dead.
  void clear_the_dead();

  /// A scavenge forgets what the barriers have noted, so these two go around each. The first
  /// returns how many slots it has put up for scanning again.
  std::size_t before_scavenge();
  void after_scavenge();

  // For the evacuator.
  void unmark(Object object);
  void scan_again(Word* slot) { push({slot, 1}); }
  void scan_roots_again() { unvisited_providers_ = SIZE_MAX; }

  [[nodiscard]] std::size_t marked_bytes() const { return marked_words_ * word_bytes; }

  // For the verifier.
  [[nodiscard]] const MarkStack& unscanned() const { return unscanned_; }
  [[nodiscard]] bool is_undecided(Object object) const { return ephemerons_.holds(object); }
  [[nodiscard]] bool has_visited_providers() const { return unvisited_providers_ == 0; }
  [[nodiscard]] bool keeps_class(ClassIndex index) const {
    return index < has_instances_.size() && has_instances_[index];
  }

 private:
  friend class PendingEphemerons;

  bool drain();
  void scan_strongly(Object object) { push(object.references()); }
  [[nodiscard]] Word* unreached(Word value) const;

  void drain_slots(std::size_t words);
  void visit_some_providers();
  [[nodiscard]] bool is_unmarked_object(Word value) const;
  void check_is_young(Word object) const;
  [[nodiscard]] Word skip_forwarders(Word value) const;
  Word mark(Word value);
  Word mark_slot(Word* slot);
  void mark_root(Ref& root);
  void visit(Object object);
  void visit_special(Object object);
  void scan_special(Object object);
  void scan_stack(GuestStack& stack);
  void keep_doomed_stacks();
  void keep_class_of(Object object);
  void push(std::span<Word> slots) { unscanned_.push({slots.data(), slots.data() + slots.size()}); }
  [[nodiscard]] Ref survivor_or(Ref value, Ref otherwise) const;

  detail::HeapState& heap_;
  Bitmap& marks_;
  Candidates& candidates_;
  const Range old_;  // All of its addresses, since it grows meanwhile.
  Quota* quota_ = nullptr;
  std::size_t marked_words_ = 0;
  MarkStack unscanned_;
  std::size_t unvisited_providers_ = SIZE_MAX;
  std::vector<RootRegistration*> written_providers_;
  std::vector<std::size_t> unscanned_stacks_;  // By number.
  std::vector<bool> has_instances_;            // By class index.
  std::vector<ClassIndex> kept_classes_;       // Those that have instances.
  std::size_t marked_classes_ = 0;             // How many of them have been marked.
  std::vector<Object> weak_objects_;
  PendingEphemerons ephemerons_;
  bool is_rescuing_ = false;  // All that is alive is marked, and only doomed stacks are left.
};

/// Marks in one go. Young space must be empty, and `marks` clear.
void mark_live_objects(detail::HeapState& heap, Bitmap& marks);

}  // namespace weft::heap
