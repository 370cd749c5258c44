#include "heap/allocation.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/messages.hpp"
#include "weft/field.hpp"
#include "weft/room.hpp"

namespace weft::heap {
namespace {

/// An object of more than eden's size divided by this starts old, since copying it would cost too
/// much.
constexpr std::size_t eden_divisor = 8;

// Accounts for an object that starts in old space. Remembering it at once spares the stores that
// fill it their barrier; while objects are pretenured, there is nothing young to fill it with.
Object born_old(HeapState& heap, Object object) {
  heap.totals.allocated_bytes += object.extent().bytes();
  if (object.has_references() && !heap.pretenuring.is_on()) {
    heap.remembered.add(object);
  }
  // The scan of a huge array had better follow its making than surprise the guest later.
  if (heap.wants_pause() || object.references().size() > megabyte) {
    request_collection();
  }
  return object;
}

Object create(HeapState& heap, std::uint32_t shape, std::size_t count, Placement placement) {
  const std::size_t words = Object::words_for(count);
  if (heap.pretenuring.is_on()) {
    heap.pretenuring.count(words * word_bytes);
  } else if (placement == Placement::Anywhere &&
             words * word_bytes <=
                 std::max(heap.young.eden().bytes(), heap.options.eden) / eden_divisor) {
    if (Word* const start = heap.young.allocate(words)) {
      return Object::create(start, shape, count);
    }
    request_collection();
  }
  Word* const start = heap.old.try_allocate(words);
  if (start == nullptr) {
    throw OutOfMemory("out of memory: old space has no gap that is large enough");
  }
  return born_old(heap, Object::create(start, shape, count));
}

}  // namespace

void require_budget(HeapState& heap, std::size_t words) {
  // The first test keeps the product from wrapping.
  if (words > heap.options.max || !heap.budget.admits(heap.old.used_bytes(), words * word_bytes)) {
    throw OutOfMemory(fmt::format("out of memory: no room for {} words in a heap with max={}",
                                  words, size_text(heap.options.max)));
  }
}

Object copy_of(HeapState& heap, Object original, Placement placement) {
  const Object copy = create(heap, original.shape(), original.count(), placement);
  std::ranges::copy(original.body(), copy.body().begin());
  return copy;
}

}  // namespace weft::heap

namespace weft {

using heap::Object;

Ref detail::allocate_when_eden_is_full(std::uint64_t header_word, std::size_t words) noexcept {
  if (hot.heap == nullptr) {
    support::fatal("an object was allocated on a thread that has no weft::Heap");
  }
  if (hot.heap->pretenuring.is_on()) {
    heap::Word* const start = hot.heap->pretenuring.allocate(words);
    *start = header_word;
    return Object(start).ref();
  }
  heap::request_collection();
  heap::Word* const start = hot.heap->old.allocate(words);
  *start = header_word;
  return heap::born_old(*hot.heap, Object(start)).ref();
}

Ref detail::allocate_large(std::uint32_t shape, std::size_t count) {
  HeapState& state = heap::serving();
  heap::require_budget(state, count);
  const Object object = heap::create(state, shape, count, heap::Placement::Anywhere);
  std::ranges::fill(object.body(), object.has_references() ? nil().bits() : 0);
  return object.ref();
}

void require_room(std::size_t bytes) {
  const heap::HeapState& state = heap::serving();
  const std::size_t max = state.options.max;
  if (bytes > max - std::min(max, state.old.used_bytes())) {
    throw OutOfMemory(fmt::format("out of memory: no room for {} more bytes in a heap with max={}",
                                  bytes, heap::size_text(max)));
  }
}

Ref allocate_weak(ClassIndex index, std::size_t count, std::size_t strong) {
  constexpr std::size_t most_strong = UINT32_MAX >> detail::header::extra_shift;
  if (strong > std::min(count, most_strong)) {
    throw Refused(fmt::format("a weak object of {} slots can have at most {} strong ones, not {}",
                              count, std::min(count, most_strong), strong));
  }
  return detail::allocate_slots(detail::shape(index, Format::Weak, strong), count);
}

Ref clone(Ref object) {
  heap::HeapState& state = heap::serving();
  const Object original(object);
  if (original.has_overflow_word()) {
    heap::require_budget(state, original.count());
  }
  const Ref copy = heap::copy_of(state, original, heap::Placement::Anywhere).ref();
  if (original.format() == Format::Fixed) {
    for (std::size_t index = 0; index < original.count(); ++index) {
      initialize_slot(copy, index, field_value(copy, index));
    }
  }
  return copy;
}

}  // namespace weft
