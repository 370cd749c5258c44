#include "heap/marker.hpp"

#include <cassert>
#include <utility>

#include "heap/state.hpp"
#include "support/messages.hpp"

namespace weft::heap {

Marker::Marker(HeapState& heap, Bitmap& marks, Candidates& candidates)
    : heap_(heap), marks_(marks), candidates_(candidates), old_(heap.old.reserved()) {
  heap_.stacks.for_each([](GuestStack& stack) { stack.is_reached = false; });
}

// ---- One object --------------------------------------------------------------------------------

[[gnu::always_inline]] inline bool Marker::is_unmarked_object(Word value) const {
  if (old_.holds(value)) {
    return !marks_.test(address_of(value));
  }
  if (is_object(value)) [[unlikely]] {
    check_is_young(value);
  }
  return false;
}

[[gnu::noinline]] void Marker::check_is_young(Word object) const {
  if (heap_.young.all().holds(object)) {
    return;
  }
  if (heap_.nesting) {
    report_use_of_older_heap("the newer one holds an object of the older");
  }
  support::fatal("the heap holds a reference to none of its objects; try WEFT_HEAP=stress,verify");
}

// It stops at a forwarder to a young object, since the slot that gets the result is not remembered.
[[gnu::noinline]] Word Marker::skip_forwarders(Word value) const {
  return end_of_chain(value, [this](Word link) {
    return is_unmarked_object(link) && Object(link).is_forwarder() &&
           old_.holds(Object(link).target());
  });
}

// Marking the class here would recurse along a chain of metaclasses.
[[gnu::always_inline]] inline void Marker::keep_class_of(Object object) {
  if (const ClassIndex index = object.class_index();
      index >= first_dynamic_class && !keeps_class(index)) [[unlikely]] {
    has_instances_.resize(std::max<std::size_t>(has_instances_.size(), index + 1));
    has_instances_[index] = true;
    kept_classes_.push_back(index);
  }
}

[[gnu::always_inline]] inline void Marker::visit(Object object) {
  const Range extent = object.extent();
  marks_.flip(extent);
  marked_words_ += extent.words();
  if (object.is_plain()) [[likely]] {
    push(object.body());
  } else if (object.has_references()) {
    visit_special(object);
  }
  keep_class_of(object);
  ephemerons_.reached(object);
}

/// Marks the object that `value` leads to, and returns it, past any forwarders.
[[gnu::always_inline]] inline Word Marker::mark(Word value) {
  if (is_unmarked_object(value)) {
    if (Object(value).is_forwarder()) [[unlikely]] {
      value = skip_forwarders(value);
      if (!is_unmarked_object(value)) {
        return value;
      }
    }
    visit(Object(value));
  }
  return value;
}

// It writes only what changes, since frames may be sealed.
void Marker::mark_root(Ref& root) {
  if (const Word value = mark(root.bits()); value != root.bits()) {
    root = Ref::from_bits(value);
  }
}

[[gnu::noinline]] void Marker::visit_special(Object object) {
  if (object.format() == Format::Weak) {
    weak_objects_.push_back(object);
    GuestStack* const stack = is_rescuing_ ? nullptr : heap_.stacks.find(object.ref());
    if (stack != nullptr && !std::exchange(stack->is_reached, true)) {
      unscanned_stacks_.push_back(stack->number);
    }
  }
  scan_special(object);
}

void Marker::scan_special(Object object) {
  if (object.format() == Format::Weak) {
    push(object.strong_part());
  } else if (is_armed(object) && !is_rescuing_) {
    ephemerons_.set_aside(object);
  } else {
    scan_strongly(object);
  }
}

void Marker::unmark(Object object) {
  marks_.flip(object.extent());
  marked_words_ -= object.extent().words();
}

// ---- Scanning ----------------------------------------------------------------------------------

// This loop is most of the cost of a collection, so it keeps its state in locals, and marks the
// common object by itself: a small one with strong slots, whose class is known.
void Marker::drain_slots(std::size_t words) {
  // A long array is scanned in pieces, lest all its elements be on the stack at once.
  constexpr std::size_t piece_slots = 256;
  // A walk down through a structure goes in hops that the processor does not foresee.
  constexpr std::size_t prefetch_bytes = 8192;
  const Range old = old_;
  const Bitmap::View marks = marks_.view();
  const bool has_candidates = !candidates_.empty();
  const bool has_waiting_keys = ephemerons_.has_waiting_keys();
  unscanned_.reserve_more(words + piece_slots + 1);  // Each slot pushes at most one range.
  Range* const bottom = unscanned_.begin();
  Range* top = unscanned_.end();
  std::size_t marked = 0;
  std::size_t done = 0;

  const auto scan = [&](Word* slot) __attribute__((always_inline)) {
    Word value = *slot;
    if (!old.holds(value)) {
      if (is_object(value)) [[unlikely]] {
        check_is_young(value);
      }
      return;
    }
    if (!marks.test(address_of(value))) {
      const Object object(value);
      const std::size_t count = *object.address() >> header::count_shift;
      const ClassIndex index = object.class_index();
      if (count < Bitmap::block_words && object.is_plain() && !has_waiting_keys &&
          (index < first_dynamic_class || keeps_class(index))) [[likely]] {
        marks.set_few(object.address(), header::small_words(count));
        marked += header::small_words(count);
        *top++ = {object.address() + 1, object.address() + 1 + count};
      } else {
        unscanned_.set_end(top);
        value = mark_slot(slot);
        top = unscanned_.end();
      }
    }
    if (has_candidates && candidates_.holds(value)) [[unlikely]] {
      candidates_.record(slot);
    }
  };

  while (done < words && top != bottom) {
    Range slots = *--top;
    if (slots.words() > piece_slots) [[unlikely]] {
      slots.end = top++->begin += piece_slots;
    }
    done += slots.words() + 1;
    // The child that is scanned next should be the neighbour. The scavenger puts the first child
    // behind its parent, while a program that is pretenured mostly makes the last just before it.
    if (!slots.empty() && slots.end[-1] < bits_of(slots.begin)) {
      __builtin_prefetch(address_of(bits_of(slots.begin) - prefetch_bytes));
      std::for_each(slots.begin, slots.end, [&](Word& slot) { scan(&slot); });
    } else {
      for (Word* slot = slots.end; slot-- != slots.begin;) {
        scan(slot);
      }
    }
  }
  unscanned_.set_end(top);
  marked_words_ += marked;
  quota_->spend(done);
}

[[gnu::noinline]] Word Marker::mark_slot(Word* slot) {
  const Word value = mark(*slot);
  if (value != *slot) {
    *slot = value;
  }
  return value;
}

/// Returns false if the quota has run out first.
bool Marker::drain() {
  while (!unscanned_.empty() || marked_classes_ < kept_classes_.size() ||
         !unscanned_stacks_.empty() || unvisited_providers_ != 0) {
    if (quota_->is_spent()) {
      return false;
    }
    if (!unscanned_.empty()) {
      drain_slots(quota_->until_check());
    } else if (marked_classes_ < kept_classes_.size()) {
      mark(heap_.classes.at(kept_classes_[marked_classes_++]).bits());
    } else if (!unscanned_stacks_.empty()) {
      GuestStack* const stack = heap_.stacks.at(unscanned_stacks_.back());
      unscanned_stacks_.pop_back();
      if (stack != nullptr) {
        scan_stack(*stack);
      }
    } else {
      visit_some_providers();
    }
  }
  return true;
}

void Marker::visit_some_providers() {
  constexpr std::size_t providers = 16;
  VisitorOf strong([this](Ref& root) { mark_root(root); });
  unvisited_providers_ = heap_.roots.visit_strong_below(unvisited_providers_, providers, strong);
  quota_->spend(providers);
}

// Its frames may end at any time, so they can neither wait on the marker's stack nor be recorded.
// What a waiting stack holds is therefore not evacuated, unless mark_frames() looks at it.
void Marker::scan_stack(GuestStack& stack) {
  stack.is_reached = true;
  const bool is_a_root = &stack == heap_.stacks.running || &stack == &heap_.stacks.main;
  for (const std::span<Ref> part :
       {std::span<Ref>(stack.links), std::span(stack.frames_begin, stack.frames_top)}) {
    for (Ref& root : part) {
      mark_root(root);
      if (!is_a_root && root.is_object()) {
        candidates_.withdraw(root.bits());
      }
    }
  }
  if (!is_a_root) {
    quota_->spend(stack.frames_top - stack.frames_begin + 32);
  }
}

void Marker::mark_frames() {
  heap_.for_nil_and_frames([this](Ref& root) { mark_root(root); });
  scan_stack(heap_.stacks.main);
  scan_stack(*heap_.stacks.running);
}

// ---- Steps -------------------------------------------------------------------------------------

std::size_t Marker::before_scavenge() {
  std::size_t slots = 0;
  for (const Object object : heap_.remembered.entries().objects) {
    if (marks_.test(object.address())) {
      keep_class_of(object);  // It may have changed its class.
      scan_special(object);
      slots += object.references().size() + 1;
    }
  }
  for (const RememberedSet::Card& card : heap_.remembered.entries().cards) {
    if (marks_.test(card.holder.address()) && !card.holder.is_remembered()) {
      push(card.holder.strong_among(card.slots()));
      slots += card.slots().size() + 1;
    }
  }
  for (GuestStack* const stack : heap_.stacks.written()) {
    if (stack->is_reached && stack != &heap_.stacks.main) {
      unscanned_stacks_.push_back(stack->number);
      slots += stack->frames_top - stack->frames_begin + 32;
    }
  }
  written_providers_ = heap_.roots.written();
  return slots;
}

void Marker::after_scavenge() {
  VisitorOf strong([this](Ref& root) { mark_root(root); });
  for (RootRegistration* const registration : written_providers_) {
    detail::RootRegistry::visit_strong(*registration, strong);
  }
}

bool Marker::advance(Quota& quota) {
  quota_ = &quota;
  return ephemerons_.trace(*this);
}

bool Marker::try_to_complete(Quota& quota) {
  assert(heap_.young.is_empty() && heap_.remembered.size() == 0);
  quota_ = &quota;
  mark_frames();
  heap_.stacks.for_each([this](GuestStack& stack) {
    if (!stack.is_reached && !heap_.stacks.can_abandon(stack)) {
      scan_stack(stack);
    }
  });
  // The class table has no barrier, and a class may have been young when it was first wanted.
  VisitorOf strong([this](Ref& root) { mark_root(root); });
  heap_.classes.visit_bound(strong);
  marked_classes_ = 0;
  // The scavenge of this very pause may have filled the mourn queue.
  for (RootRegistration* const registration : heap_.roots.written()) {
    detail::RootRegistry::visit_strong(*registration, strong);
  }
  return ephemerons_.settle(*this, heap_.mourners);
}

// ---- The end -----------------------------------------------------------------------------------

// The fate of a young key is open, so it counts as unreached for now.
Word* Marker::unreached(Word value) const {
  value = skip_forwarders(value);
  return is_unmarked_object(value) || heap_.young.all().holds(value) ? address_of(value) : nullptr;
}

Ref Marker::survivor_or(Ref value, Ref otherwise) const {
  if (!is_unmarked_object(value.bits())) {
    return value;
  }
  const Word target = skip_forwarders(value.bits());
  return is_unmarked_object(target) ? otherwise : Ref::from_bits(target);
}

/// Their destructors have yet to run, and may read their frames. An ephemeron that only they hold
/// is garbage, and must not fire.
void Marker::keep_doomed_stacks() {
  StackTable& stacks = heap_.stacks;
  stacks.doomed.clear();
  stacks.for_each([&](GuestStack& stack) {
    stack.is_doomed = !stack.is_reached;
    if (stack.is_doomed) {
      stacks.doomed.push_back(stack.number);
    }
  });
  unscanned_stacks_ = stacks.doomed;
  Quota all = Quota::unlimited();
  quota_ = &all;
  is_rescuing_ = true;
  drain();
  is_rescuing_ = false;
  quota_ = nullptr;
}

void Marker::clear_the_dead() {
  keep_doomed_stacks();
  std::erase_if(weak_objects_, [](Object object) { return object.is_forwarder(); });
  for (const Object object : weak_objects_) {
    for (Word& slot : object.weak_part()) {
      slot = survivor_or(Ref::from_bits(slot), nil()).bits();
    }
  }
  VisitorOf weak([this](Ref& root) { root = survivor_or(root, Ref()); });
  heap_.classes.visit_dynamic(weak);
  heap_.roots.visit_weak(weak);
  std::erase_if(heap_.pins, [this](const Word* object) { return !marks_.test(object); });
}

void mark_live_objects(HeapState& heap, Bitmap& marks) {
  Candidates none;
  Marker marker(heap, marks, none);
  Quota all = Quota::unlimited();
  marker.try_to_complete(all);
  marker.clear_the_dead();
}

}  // namespace weft::heap
