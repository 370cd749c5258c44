// Large allocations, and the end of memory.
//
// Allocation never collects, since its callers hold bare Refs. So garbage may be all that is in the
// way of a large object. Wherever the guest chooses a size, allocate inside with_room():
//
//   Ref joined = weft::with_room([](Ref a, Ref b) { return concatenate(a, b); }, left, right);
#pragma once

#include <concepts>
#include <cstddef>

#include "weft/heap.hpp"

namespace weft {

/// From safepoint(): the program has gone on growing through its OutOfMemory errors, to about twice
/// `max`. A guest's handler would have no room to run in, so end the guest.
class HeapExhausted : public OutOfMemory {
 public:
  using OutOfMemory::OutOfMemory;
};

/// Throws OutOfMemory unless the objects in old space and `bytes` more are within `max`. It sets
/// nothing aside. Ask before making many small objects at once, or much data outside of the heap.
void require_room(std::size_t bytes);

namespace detail {

template <class Attempt, std::same_as<Root>... Roots>
auto collect_and_call(Attempt attempt, const Roots&... roots) {
  collect_all();
  return attempt(roots.get()...);
}

template <class Attempt, std::same_as<Ref>... Refs>
[[gnu::cold, gnu::noinline]] WEFT_DETAIL_ANNOTATE("weft.dont_look_inside") auto retry_with_room(
    Attempt attempt, Refs... values) {
  return collect_and_call(attempt, Root(values)...);
}

}  // namespace detail

/// Returns `attempt(values...)`. If that throws OutOfMemory, collects everything and calls it once
/// more, with the values at their new addresses. So `attempt` captures no Ref, does not collect
/// if there are `values`, and changes nothing before its last allocation.
template <class Attempt, std::same_as<Ref>... Refs>
[[gnu::always_inline]] inline auto with_room(Attempt attempt, Refs... values) {
  try {
    return attempt(values...);
  } catch (const OutOfMemory&) {
    return detail::retry_with_room(attempt, values...);
  }
}

}  // namespace weft
