// Which collection runs when, and the checks and the clock around it.
//
// A full collection first tenures all that is young. The marker and the compactors then deal with
// one space, and the remembered set is empty.
#include <fmt/format.h>

#include <algorithm>

#include "heap/compactor.hpp"
#include "heap/lemming.hpp"
#include "heap/marker.hpp"
#include "heap/scavenger.hpp"
#include "heap/verifier.hpp"
#include "support/stopwatch.hpp"
#include "weft/room.hpp"

namespace weft::heap {
namespace {

/// Under `stress`, one collection in this many is a full one.
constexpr std::uint64_t stress_period = 16;

void collect_young(HeapState& heap) {
  const std::size_t born = heap.young.newborns().bytes();
  const std::size_t old_before = heap.old.used_bytes();
  scavenge_young_space(heap, Scavenge::Ordinary);
  const std::size_t survived = heap.young.survivors().bytes() + heap.old.used_bytes() - old_before;
  heap.young.adapt(born, survived, heap.budget.eden_bound());
}

void collect_everything(HeapState& heap) {
  scavenge_young_space(heap, Scavenge::TenureAll);
  Bitmap marks(heap.old.extent());
  mark_live_objects(heap, marks);
  heap.old.forget_free_space();
  compactor_for(heap.options.compactor)(heap, marks);
  const std::size_t live = heap.old.used_bytes();
  heap.young.shrink(std::max(live, 16 * megabyte));
  heap.budget.collected(live);
  heap.old.shrink(heap.budget.spare(live, heap.young.eden().bytes()));
}

/// Returns the seconds that the collection itself took.
double run_checked(HeapState& heap, void (*collection)(HeapState&)) {
  if (heap.options.verify) {
    verify(heap, "before a collection");
  }
  if (heap.options.lemming) {
    send_lemming([&] {
      collection(heap);
      verify(heap, "after a collection");
    });
  }
  const support::Stopwatch stopwatch;
  is_collecting = true;
  collection(heap);
  is_collecting = false;
  const double seconds = stopwatch.seconds();
  heap.totals.longest_pause_seconds = std::max(heap.totals.longest_pause_seconds, seconds);
  if (heap.options.verify) {
    verify(heap, "after a collection");
  }
  return seconds;
}

void run_scavenge(HeapState& heap) {
  heap.totals.scavenge_seconds += run_checked(heap, collect_young);
  ++heap.totals.scavenges;
}

void run_full_collection(HeapState& heap) {
  heap.totals.full_seconds += run_checked(heap, collect_everything);
  ++heap.totals.full_collections;
}

bool needs_full_collection(const HeapState& heap) {
  return heap.budget.wants_collection(heap.old.used_bytes());
}

// The request for a collection stays set while there is more to do. That includes a heap past the
// ceiling, where every safepoint throws: that stops a program that swallows the errors and goes on
// growing.
void settle_request(const HeapState& heap) {
  if (heap.options.stress || needs_full_collection(heap)) {
    request_collection();
  } else {
    hot.requests.fetch_and(~detail::request::collect, std::memory_order_relaxed);
  }
}

[[noreturn]] void report_out_of_memory(HeapState& heap) {
  const std::size_t live = heap.old.used_bytes();
  heap.budget.raise_limit_for_handler(live);
  heap.young.shrink(heap.budget.eden_bound());
  settle_request(heap);
  const std::string message = fmt::format("out of memory: {} bytes are alive in a heap with max={}",
                                          live, size_text(heap.options.max));
  if (heap.budget.is_exhausted(live)) {
    throw HeapExhausted(message + ", which leaves no room for a handler");
  }
  throw OutOfMemory(message);
}

void collect_on_request(HeapState& heap) {
  const std::uint64_t so_far = heap.totals.scavenges + heap.totals.full_collections;
  const bool is_stress_turn = heap.options.stress && (so_far + 1) % stress_period == 0;
  if (!is_stress_turn && !needs_full_collection(heap)) {
    run_scavenge(heap);
    if (!needs_full_collection(heap)) {
      settle_request(heap);
      return;
    }
  }
  run_full_collection(heap);
  if (heap.budget.is_over_limit(heap.old.used_bytes())) {
    report_out_of_memory(heap);
  }
  settle_request(heap);
}

}  // namespace
}  // namespace weft::heap

namespace weft {

// An interrupt is taken last, so that it is not lost if the collection throws.
bool detail::serve_requests() {
  if ((hot.requests.load(std::memory_order_relaxed) & request::collect) != 0) {
    heap::collect_on_request(heap::serving());
  }
  const std::uint32_t taken = hot.requests.fetch_and(request::collect, std::memory_order_relaxed);
  return (taken & request::interrupt) != 0;
}

void scavenge() {
  heap::HeapState& state = heap::serving();
  heap::run_scavenge(state);
  heap::settle_request(state);
}

void collect_all() {
  heap::HeapState& state = heap::serving();
  heap::run_full_collection(state);
  heap::settle_request(state);
}

void verify_heap() { heap::verify(heap::serving(), "now"); }

}  // namespace weft
