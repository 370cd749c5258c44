#include "heap/evacuator.hpp"

#include <algorithm>

#include "heap/state.hpp"

namespace weft::heap {
namespace {

class Evacuator {
 public:
  Evacuator(HeapState& heap, Marker& marker, const Bitmap& marks, Candidates& candidates)
      : heap_(heap), marker_(marker), marks_(marks), candidates_(candidates) {}

  void run(std::size_t most_slots) {
    // A region holds at most a megabyte that is alive, however few slots lead there.
    constexpr std::size_t most_regions = 4;
    Candidates::Slots slots;
    while (!candidates_.empty() && slots.size() < most_slots / 2 &&
           (batch_.size() < most_regions || heap_.options.restless)) {
      batch_.push_back(candidates_.take(slots));
    }
    // The holder of a slot may have moved in an earlier pause, or the slot may have been rewritten.
    std::erase_if(slots, [this](Word* slot) { return !marks_.test(slot) || !is_to_move(*slot); });
    for (const Word* slot : slots) {
      move(*slot);
    }
    VisitorOf mover([this](Ref& root) { move(root.bits()); });
    heap_.for_nil_and_frames([&](Ref& root) { mover.visit(root); });
    heap_.classes.visit_bound(mover);
    heap_.classes.visit_dynamic(mover);
    heap_.roots.visit_strong(mover);

    if (!marks_.cover(heap_.old.extent())) {
      OldSpace::exhausted();
    }
    for (Word* slot : slots) {
      if (marks_.test(slot)) {
        marker_.scan_again(slot);
      }
    }
    marker_.scan_roots_again();
    Quota all = Quota::unlimited();
    marker_.try_to_complete(all);
  }

 private:
  [[nodiscard]] bool is_in_batch(Word value) const {
    return std::ranges::any_of(batch_, [value](Range region) { return region.holds(value); });
  }

  [[nodiscard]] bool is_to_move(Word value) const {
    return is_in_batch(value) && marks_.test(address_of(value));
  }

  // The copy is unmarked, so the marker will treat it like any other new object.
  void move(Word value) {
    constexpr std::size_t most_words = 32 * kilobyte;
    const Object object(value);
    if (!is_to_move(value) || object.is_forwarder() || object.extent().words() > most_words ||
        heap_.pins.contains(object.address())) {
      return;
    }
    if (Word* const start = allocate_elsewhere(object.extent().words())) {
      marker_.unmark(object);
      heap_.totals.evacuated_bytes += object.extent().bytes();
      object.forward_to(object.copy_to(start));
    }
  }

  Word* allocate_elsewhere(std::size_t words) {
    while (Word* const start = heap_.old.try_allocate(words)) {
      // The header is the first word or the second.
      const auto is_unfit = [this](Word at) { return is_in_batch(at) || candidates_.holds(at); };
      if (!is_unfit(bits_of(start)) && !is_unfit(bits_of(start + 1))) {
        return start;
      }
      heap_.old.withhold({start, start + words});
    }
    return nullptr;
  }

  HeapState& heap_;
  Marker& marker_;
  const Bitmap& marks_;
  Candidates& candidates_;
  std::vector<Range> batch_;
};

}  // namespace

void evacuate_some(HeapState& heap, Marker& marker, const Bitmap& marks, Candidates& candidates,
                   std::size_t slots) {
  Evacuator(heap, marker, marks, candidates).run(slots);
}

}  // namespace weft::heap
