#include "heap/scavenger.hpp"

#include <algorithm>
#include <cassert>
#include <utility>

namespace weft::heap {
namespace {

class Scavenger {
 public:
  Scavenger(HeapState& heap, Scavenge kind)
      : heap_(heap),
        kind_(kind),
        from_(heap.young.from_space()),
        eden_(heap.young.eden()),
        to_(heap.young.to_space()),
        free_(kind == Scavenge::Ordinary ? to_ : Range{to_.begin, to_.begin}),
        bottom_(reinterpret_cast<Word*>(heap.unscanned.begin())),
        top_(bottom_) {}

  /// Returns how far to-space is filled.
  Word* run() {
    const auto keep = [this](Ref& root) { root = Ref::from_bits(evacuate(root.bits())); };
    VisitorOf strong(keep);
    // The set is emptied first, since scanning remembers objects anew.
    const std::vector<Object> remembered = std::exchange(heap_.remembered, {});
    heap_.for_nil_and_frames(keep);
    heap_.classes.visit_young(strong);
    heap_.roots.visit_young_strong(strong);
    for (const Object object : remembered) {
      object.set_remembered(false);
      scan(object);
    }
    ephemerons_.settle(*this, heap_.mourners);

    for (const Object object : weak_objects_) {
      clear_dead_slots(object);
    }
    VisitorOf weak([this](Ref& root) { root = Ref::from_bits(survivor_or(root.bits(), 0)); });
    heap_.roots.visit_young_weak(weak);
    return free_.begin;
  }

  // A stack rather than Cheney's queue: it serves both destinations, and going depth first puts
  // children near their parents.
  void drain() {
    while (top_ != bottom_) {
      scan(Object(*--top_));
    }
  }

  void scan_strongly(Object object) { scan_slots(object, object.references()); }

  [[nodiscard]] Word* unreached(Word value) const {
    value = skip_forwarders(value);
    return from_.holds(value) ? address_of(value) : nullptr;
  }

 private:
  [[nodiscard]] Word skip_forwarders(Word value) const {
    while (from_.holds(value) && Object(value).is_forwarder()) {
      value = Object(value).target();
    }
    return value;
  }

  [[gnu::always_inline]] Word evacuate(Word value) {
    while (from_.holds(value)) {
      const Object object(value);
      if (!object.is_forwarder()) {
        return copy(object).bits();
      }
      value = object.target();
    }
    return value;
  }

  [[gnu::always_inline]] Object copy(Object object) {
    const Range source = object.extent();
    const std::size_t words = source.words();
    const bool stays_young = words <= free_.words() && eden_.holds(object.bits());
    const Object moved =
        object.copy_to(stays_young ? free_.take(words) : heap_.old.allocate(words));
    // This may be its first child, which is copied soon.
    __builtin_prefetch(address_of(object.address()[1]));
    object.forward_to(moved);
    assert(top_ < reinterpret_cast<Word*>(heap_.unscanned.end()));
    *top_++ = moved.bits();
    ephemerons_.reached(object);
    return moved;
  }

  [[gnu::always_inline]] void scan(Object object) {
    if (object.is_plain()) [[likely]] {
      scan_slots(object, object.body());
    } else if (object.has_references()) {
      scan_special(object);
    }
  }

  [[gnu::noinline]] void scan_special(Object object) {
    if (kind_ == Scavenge::Ordinary && object.format() == Format::Weak) {
      scan_slots(object, object.strong_part());
      weak_objects_.push_back(object);
    } else if (kind_ == Scavenge::Ordinary && is_armed(object)) {
      ephemerons_.set_aside(object);
    } else {
      scan_strongly(object);
    }
  }

  [[gnu::always_inline]] void scan_slots(Object holder, std::span<Word> slots) {
    Word* const first_child = top_;
    for (Word& slot : slots) {
      if (from_.holds(slot)) {
        store(holder, slot, evacuate(slot));
      }
    }
    // The first child comes off the stack first, so the copies lie as programs mostly walk them.
    std::reverse(first_child, top_);
  }

  /// A store with the write barrier, as it is in mid-scavenge: only to-space is young.
  void store(Object holder, Word& slot, Word value) {
    slot = value;
    if (!to_.holds(holder.bits()) && to_.holds(value)) [[unlikely]] {
      heap_.remember(holder);
    }
  }

  [[nodiscard]] Word survivor_or(Word value, Word otherwise) const {
    value = skip_forwarders(value);
    return from_.holds(value) ? otherwise : value;
  }

  void clear_dead_slots(Object object) {
    for (Word& slot : object.weak_part()) {
      store(object, slot, survivor_or(slot, nil().bits()));
    }
  }

  HeapState& heap_;
  const Scavenge kind_;
  const Range from_;
  const Range eden_;
  const Range to_;
  Range free_;  // What is left of to-space.
  Word* const bottom_;
  Word* top_;  // The top of the stack of copied objects that are yet to be scanned.
  std::vector<Object> weak_objects_;
  PendingEphemerons ephemerons_;
};

/// Makes a stale reference show at once: as a header, this has an impossible class and format.
void poison(Range range) { std::fill(range.begin, range.end, Word{0x00DEAD00FFFFFFFF}); }

}  // namespace

void scavenge_young_space(HeapState& heap, Scavenge kind) {
  const std::size_t old_before = heap.old.used_bytes();
  Word* const top = Scavenger(heap, kind).run();
  heap.totals.allocated_bytes += heap.young.newborns().bytes();
  heap.totals.tenured_bytes += heap.old.used_bytes() - old_before;
  if (heap.options.stress || heap.options.verify) {
    poison(heap.young.newborns());
    poison(heap.young.survivors());
  }
  heap.young.flip(top);
}

}  // namespace weft::heap
