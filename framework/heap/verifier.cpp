#include "heap/verifier.hpp"

#include <fmt/format.h>

#include <set>
#include <string>

#include "heap/bitmap.hpp"

namespace weft::heap {
namespace {

/// Where the objects of a range start.
struct Headers {
  explicit Headers(Range covered) : range(covered), bits(covered) {}

  [[nodiscard]] bool has(Word value) const {
    return range.holds(value) && bits.test(address_of(value));
  }

  template <class Action>
  void for_each(Action action) const {
    bits.for_each_run(range, true, [&](Range header) { action(Object(header.begin)); });
  }

  Range range;
  Bitmap bits;
};

class Verifier {
 public:
  Verifier(HeapState& heap, std::string_view occasion)
      : heap_(heap),
        occasion_(occasion),
        young_(heap.young.all()),
        survivors_(heap.young.survivors()),
        newborns_(heap.young.newborns()),
        old_(heap.old.walkable()) {}

  void run() {
    parse(survivors_.range, survivors_.bits);
    parse(newborns_.range, newborns_.bits);
    for (const Range segment : heap_.old.segments()) {
      parse(segment, old_.bits);
    }
    check_bridges();
    check_free_lists();
    for (const Headers* headers : {&survivors_, &newborns_, &old_}) {
      headers->for_each([this](Object object) { check_slots(object); });
    }
    check_remembered_set();
    check_roots();
    if (const Marker* const marker = heap_.cycle.marker()) {
      check_marks(*marker);
    }
  }

 private:
  [[noreturn]] void fail(const std::string& problem) const {
    throw HeapCorruption(fmt::format("the heap is corrupt {}: {}", occasion_, problem));
  }

  [[noreturn]] void fail(Object object, std::string_view problem) const {
    fail(fmt::format("the object at {:#x} (class index {}) {}", object.bits(), object.class_index(),
                     problem));
  }

  [[nodiscard]] bool is_valid(Word value) const {
    return !is_object(value) || old_.has(value) || newborns_.has(value) || survivors_.has(value);
  }

  /// The marks do not cover what old space has gained since the last pause.
  [[nodiscard]] bool is_unmarked(Word value) const {
    const Bitmap& marks = *heap_.cycle.marks();
    return old_.range.holds(value) && !marks.covers_and_has(address_of(value));
  }

  // A walk that trusts no size.
  void parse(Range range, Bitmap& headers) {
    const Sweeper* const sweeper = heap_.cycle.sweeper();
    while (!range.empty()) {
      if (const Range dead = sweeper != nullptr ? sweeper->dead_run_at(range.begin) : Range{};
          !dead.empty()) {
        free_bytes_ += dead.bytes();
        range.begin = dead.end;
        continue;
      }
      const bool is_free = is_filler(*range.begin);
      const Object object = Object::starting_at(range.begin);
      const Range piece = is_free ? filler_at(range.begin) : object.extent();
      if (piece.begin != range.begin || piece.empty() || piece.words() > range.words()) {
        fail(fmt::format("the size at {:#x} is impossible", bits_of(range.begin)));
      }
      if (is_free) {
        note_free_chunk(piece);
      } else {
        check_header(object);
        headers.flip({object.address(), object.address() + 1});
      }
      range.begin = piece.end;
    }
  }

  void note_free_chunk(Range chunk) {
    if (!old_.range.holds(bits_of(chunk.begin)) ||
        Object(chunk.begin).class_index() != free_chunk_class) {
      fail(fmt::format("the filler at {:#x} is out of place", bits_of(chunk.begin)));
    }
    free_bytes_ += chunk.bytes();
    if (chunk.words() > 1 && chunk.begin != heap_.old.run().begin) {
      unlisted_chunks_.insert(chunk.begin);
    }
  }

  void check_header(Object object) {
    const ClassIndex index = object.class_index();
    const bool may_have_lost_class =
        heap_.cycle.phase() == Cycle::Phase::Evacuating && is_unmarked(object.bits());
    if (index != forwarder_class && index != float_class && index != float_cell_class &&
        !may_have_lost_class && !heap_.classes.is_instantiable(index)) {
      fail(object, "has a class index that is not in use");
    }
    const Format kind = object.format();
    const std::size_t most_extra = kind == Format::Weak    ? object.count()
                                   : kind == Format::Bytes ? std::min(object.count() * 8, 7UL)
                                                           : 0;
    if (kind > Format::Bytes || object.is_forwarder() != (kind == Format::Forwarder) ||
        object.extra() > most_extra) {
      fail(object, "has an impossible format");
    }
    flagged_ += object.is_remembered() ? 1 : 0;
  }

  void check_bridges() const {
    const std::vector<Range>& segments = heap_.old.segments();
    for (std::size_t i = 0; i < segments.size(); ++i) {
      Word* const bridge = segments[i].end;
      const Word* const far_side = filler_at(bridge).end;
      if (!is_filler(*bridge) || Object(bridge).class_index() != bridge_class ||
          (i + 1 < segments.size() ? far_side != segments[i + 1].begin : far_side <= bridge)) {
        fail(fmt::format("the bridge at {:#x} is broken", bits_of(bridge)));
      }
    }
  }

  // Each listed chunk is struck off, so a cycle shows as a chunk that is not there.
  void check_free_lists() {
    heap_.old.free_lists().for_each([this](Range chunk) {
      if (unlisted_chunks_.erase(chunk.begin) == 0 || filler_at(chunk.begin).end != chunk.end) {
        fail(fmt::format("a free list leads to {:#x}, where no such chunk is",
                         bits_of(chunk.begin)));
      }
    });
    std::size_t unlisted_bytes = 0;
    for (Word* const chunk : unlisted_chunks_) {
      unlisted_bytes += filler_at(chunk).bytes();
    }
    if (unlisted_bytes != heap_.old.withheld_bytes() || free_bytes_ != heap_.old.free_bytes()) {
      fail("the free lists do not match the free chunks");
    }
  }

  void check_slots(Object object) const {
    const std::span<Word> slots = object.references();
    for (std::size_t i = 0; i < slots.size(); ++i) {
      if (!is_valid(slots[i]) || (object.is_forwarder() && !is_object(slots[i]))) {
        fail(object, fmt::format("holds {:#x} in slot {}, which is no object", slots[i], i));
      }
      if (young_.holds(slots[i]) && !young_.holds(object.bits()) &&
          !heap_.remembered.covers(object, i)) {
        fail(object, fmt::format("got a young object in slot {} without the write barrier", i));
      }
    }
  }

  void check_remembered_set() const {
    std::set<Word> members;
    for (const Object object : heap_.remembered.entries().objects) {
      if (!old_.has(object.bits()) || !object.is_remembered() ||
          !members.insert(object.bits()).second) {
        fail(fmt::format("{:#x} does not belong in the remembered set", object.bits()));
      }
    }
    for (const RememberedSet::Card& card : heap_.remembered.entries().cards) {
      if (!old_.has(card.holder.bits())) {
        fail(fmt::format("{:#x} does not belong in the remembered set", card.holder.bits()));
      }
    }
    if (members.size() != flagged_) {
      fail("an object has the remembered flag but is not in the set");
    }
  }

  // Providers need not expect an exception from a visitor, so it is thrown afterwards.
  void check_roots() const {
    std::string problem;
    VisitorOf any([&](Ref& root) {
      if (!is_valid(root.bits())) {
        problem = fmt::format("a frame or a root holds {:#x}, which is no object", root.bits());
      }
    });
    VisitorOf only_old([&](Ref& root) {
      if (young_.holds(root.bits())) {
        problem = fmt::format("a root provider took the young {:#x} without note()", root.bits());
      }
    });
    VisitorOf unwritten([&](Ref& root) {
      if (young_.holds(root.bits())) {
        problem = fmt::format("a waiting stack's frame was given the young {:#x}", root.bits());
      }
    });
    heap_.roots.visit_old(only_old, only_old);
    heap_.stacks.visit_old(unwritten);
    heap_.visit_every_root(any);
    if (!problem.empty()) {
      fail(problem);
    }
    for (Word* const pinned : heap_.pins) {
      if (!old_.has(bits_of(pinned)) || Object(pinned).is_forwarder()) {
        fail(fmt::format("the pinned object at {:#x} is gone", bits_of(pinned)));
      }
    }
  }

  // The invariant of marker.hpp. An armed ephemeron's slots are not strong.
  void check_marks(const Marker& marker) const {
    Bitmap is_unscanned(old_.range);
    marker.unscanned().for_each([&](Range slots) {
      for (Word* slot = slots.begin; slot != slots.end; ++slot) {
        if (!is_unscanned.test(slot)) {
          is_unscanned.flip({slot, slot + 1});
        }
      }
    });
    old_.for_each([&](Object object) {
      if (is_unmarked(object.bits()) || object.is_remembered()) {
        return;
      }
      if (object.class_index() >= first_dynamic_class &&
          !marker.keeps_class(object.class_index())) {
        fail(object, "is marked, but the marker has not seen its class");
      }
      const std::span<Word> slots = object.strong_among(object.references());
      for (std::size_t i = 0; i < slots.size() && !is_armed(object); ++i) {
        if (is_unmarked(slots[i]) && !is_unscanned.test(&slots[i]) &&
            !heap_.remembered.covers(object, i) && !marker.is_undecided(object)) {
          fail(object, fmt::format("is marked, and got an unmarked object in slot {} without the "
                                   "write barrier",
                                   i));
        }
      }
    });
    Word missed = 0;
    VisitorOf strong([&](Ref& root) { missed = is_unmarked(root.bits()) ? root.bits() : missed; });
    VisitorOf weak([](Ref& /*root*/) {});
    heap_.roots.visit_old(strong, weak);
    if (missed != 0 && marker.has_visited_providers()) {
      fail(fmt::format("a root provider took the unmarked {:#x} without note()", missed));
    }
  }

  HeapState& heap_;
  std::string_view occasion_;
  Range young_;
  Headers survivors_;
  Headers newborns_;
  Headers old_;
  std::set<Word*> unlisted_chunks_;
  std::size_t free_bytes_ = 0;
  std::size_t flagged_ = 0;  // Objects with the remembered flag.
};

}  // namespace

void verify(HeapState& heap, std::string_view occasion) { Verifier(heap, occasion).run(); }

}  // namespace weft::heap
