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
    const RememberedSet::Entries remembered = heap_.remembered.take();
    keep(hot.nil);
    heap_.totals.scanned_slots +=
        heap_.stacks.visit_young([&](std::span<Ref> roots) { std::ranges::for_each(roots, keep); });
    heap_.classes.visit_young(strong);
    heap_.roots.visit_young_strong(strong);
    for (const RememberedSet::Card& card : remembered.cards) {
      if (!card.holder.is_remembered()) {
        heap_.totals.scanned_slots += card.slots().size();
        scan_part(card.holder, card.slots());
      }
    }
    for (const Object object : remembered.objects) {
      object.set_remembered(false);
      heap_.totals.scanned_slots += object.references().size();
      scan(object);
    }
    ephemerons_.settle(*this, heap_.mourners);

    for (const auto& [holder, slots] : weak_slots_) {
      for (Word& slot : slots) {
        store(holder, slot, survivor_or(slot, nil().bits()));
      }
    }
    VisitorOf weak([this](Ref& root) { root = Ref::from_bits(survivor_or(root.bits(), 0)); });
    heap_.roots.visit_young_weak(weak);
    return free_.begin;
  }

  // A stack rather than Cheney's queue: it serves both destinations, and going depth first puts
  // children near their parents.
  bool drain() {
    while (top_ != bottom_) {
      scan(Object(*--top_));
    }
    return true;
  }

  void scan_strongly(Object object) { scan_slots(object, object.references()); }

  [[nodiscard]] Word* unreached(Word value) const {
    value = skip_forwarders(value);
    return from_.holds(value) ? address_of(value) : nullptr;
  }

 private:
  [[nodiscard, gnu::noinline]] Word skip_forwarders(Word value) const {
    return end_of_chain(
        value, [this](Word link) { return from_.holds(link) && Object(link).is_forwarder(); });
  }

  [[gnu::always_inline]] Word evacuate(Word value) {
    if (!from_.holds(value)) {
      return value;
    }
    if (Object(value).is_forwarder()) {
      // Only a become leaves a forwarder to another young object.
      const Word target = Object(value).target();
      value = from_.holds(target) ? skip_forwarders(value) : target;
      if (!from_.holds(value)) {
        return value;
      }
    }
    return copy(Object(value)).bits();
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
    if (object.format() == Format::Weak) {
      scan_part(object, object.body());
    } else if (kind_ != Scavenge::TenureAll && is_armed(object)) {
      ephemerons_.set_aside(object);
    } else {
      scan_strongly(object);
    }
  }

  /// For slots of any object but an ephemeron.
  void scan_part(Object holder, std::span<Word> slots) {
    const std::span<Word> strong =
        kind_ == Scavenge::TenureAll ? slots : holder.strong_among(slots);
    scan_slots(holder, strong);
    if (strong.size() != slots.size()) {
      weak_slots_.emplace_back(holder, slots.subspan(strong.size()));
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
      heap_.remembered.add_slot(holder, &slot - holder.body().data());
    }
  }

  [[nodiscard]] Word survivor_or(Word value, Word otherwise) const {
    value = skip_forwarders(value);
    return from_.holds(value) ? otherwise : value;
  }

  HeapState& heap_;
  const Scavenge kind_;
  const Range from_;
  const Range eden_;
  const Range to_;
  Range free_;  // What is left of to-space.
  Word* const bottom_;
  Word* top_;  // The top of the stack of copied objects that are yet to be scanned.
  std::vector<std::pair<Object, std::span<Word>>> weak_slots_;  // With their holders.
  PendingEphemerons ephemerons_;
};

/// Makes a stale reference show at once: as a header, this has an impossible class and format.
void poison(Range range) { std::fill(range.begin, range.end, Word{0x00DEAD00FFFFFFFF}); }

}  // namespace

void scavenge_young_space(HeapState& heap, Scavenge kind) {
  const std::size_t old_before = heap.old.used_bytes();
  heap.cycle.before_scavenge();
  Word* const top = Scavenger(heap, kind).run();
  heap.totals.allocated_bytes += heap.young.newborns().bytes();
  heap.totals.tenured_bytes += heap.old.used_bytes() - old_before;
  if (heap.options.stress || heap.options.verify) {
    poison(heap.young.newborns());
    poison(heap.young.survivors());
  }
  heap.young.flip(top);
  heap.cycle.after_scavenge();
}

}  // namespace weft::heap
