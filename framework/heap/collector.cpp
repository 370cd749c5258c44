// Which collection runs when, and the checks and the clock around it.
//
// The usual pause is a scavenge and a step of the cycle that collects old space. A full collection
// is for those who ask, and for a heap that has reached its limit. It first tenures all that is
// young, so that the marker and the compactors deal with one space.
#include <fmt/format.h>

#include <algorithm>

#include "heap/compactor.hpp"
#include "heap/lemming.hpp"
#include "heap/marker.hpp"
#include "heap/scavenger.hpp"
#include "heap/switching.hpp"
#include "heap/verifier.hpp"
#include "support/stopwatch.hpp"
#include "weft/room.hpp"

namespace weft::heap {
namespace {

/// Under `stress`, one collection in this many is a full one, unless that would cut `restless`
/// short.
constexpr std::uint64_t stress_period = 16;

/// The rest of the option `pause` is the step's.
constexpr double scavenges_share_of_pause = 0.5;

void collect_young(HeapState& heap, Scavenge kind) {
  const std::size_t born = heap.young.newborns().bytes();
  const std::size_t all = born + heap.young.survivors().bytes();
  const bool is_telling = born >= heap.young.eden().bytes() / 2;
  const std::size_t old_before = heap.old.used_bytes();
  const support::ThreadStopwatch stopwatch;
  scavenge_young_space(heap, kind);
  const double of_its_time =
      stopwatch.seconds() / (scavenges_share_of_pause * heap.options.pause_seconds);
  const std::size_t survived = heap.young.survivors().bytes() + heap.old.used_bytes() - old_before;
  heap.young.adapt(born, survived, of_its_time, heap.budget.eden_bound());
  heap.pretenuring.judge(is_telling ? static_cast<double>(survived) / static_cast<double>(all) : 0);
}

void collect_everything(HeapState& heap) {
  heap.pretenuring.stop();
  scavenge_young_space(heap, Scavenge::TenureAll);
  heap.cycle.abandon();
  heap.stacks.seals.break_all();
  Bitmap marks(heap.old.extent());
  mark_live_objects(heap, marks);
  heap.old.forget_free_space();
  compactor_for(heap.options.compactor)(heap, marks);
  const std::size_t live = heap.old.used_bytes();
  heap.plan_for(live, live);
  heap.old.shrink(heap.spare_bytes(live));
}

// A sample is never cut short, since it would then say nothing.
void open_eden(HeapState& heap) {
  const std::size_t bytes = heap.pretenuring.is_sampling() ? SIZE_MAX : heap.cycle.interval();
  heap.young.open(heap.pretenuring.is_on() ? 0 : bytes);
}

template <class Collection>
void pause_for(HeapState& heap, Collection collection) {
  heap.pretenuring.end_loan();
  if (heap.options.verify) {
    verify(heap, "before a collection");
  }
  if (heap.options.lemming) {
    send_lemming([&] {
      is_collecting = true;
      collection();
      verify(heap, "after a collection");
    });
  }
  const support::Stopwatch stopwatch;
  is_collecting = true;
  collection();
  is_collecting = false;
  open_eden(heap);
  heap.totals.longest_pause_seconds =
      std::max(heap.totals.longest_pause_seconds, stopwatch.seconds());
  if (heap.options.verify) {
    verify(heap, "after a collection");
  }
}

void run_scavenge(HeapState& heap, bool with_step) {
  bool has_found_the_dead = false;
  pause_for(heap, [&] {
    const bool must_empty =
        with_step && (heap.cycle.needs_empty_young_space() || heap.pretenuring.is_sampling());
    const support::Stopwatch stopwatch;
    collect_young(heap, must_empty ? Scavenge::TenureSurvivors : Scavenge::Ordinary);
    const double seconds = stopwatch.seconds();
    heap.totals.scavenge_seconds += seconds;
    ++heap.totals.scavenges;
    if (const std::uint64_t steps = heap.totals.steps; with_step) {
      has_found_the_dead = heap.cycle.step();
      heap.totals.full_seconds += heap.totals.steps != steps ? stopwatch.seconds() - seconds : 0;
    }
  });
  heap.natives.destroy_dead(has_found_the_dead);
  if (has_found_the_dead && abandon_doomed_stacks(heap.stacks)) {
    heap.stacks.collected(heap.old.used_bytes());
  }
}

void run_full_collection(HeapState& heap) {
  const auto collect = [&heap] {
    pause_for(heap, [&heap] {
      const support::Stopwatch stopwatch;
      collect_everything(heap);
      heap.totals.full_seconds += stopwatch.seconds();
      ++heap.totals.full_collections;
    });
    heap.natives.destroy_dead(true);
  };
  collect();
  if (abandon_doomed_stacks(heap.stacks)) {
    collect();  // What only those stacks held has survived the first.
  }
  heap.stacks.collected(heap.old.used_bytes());
}

/// Only a full collection can tell whether the program is out of memory.
bool needs_full_collection(const HeapState& heap) {
  return heap.budget.is_over_limit(heap.old.used_bytes());
}

// The request for a collection stays set while there is more to do. That includes a heap past the
// ceiling, where every safepoint throws: that stops a program that swallows the errors and goes on
// growing.
void settle_request(const HeapState& heap) {
  if (heap.options.stress || heap.wants_pause()) {
    request_collection();
  } else {
    hot.requests.fetch_and(~detail::request::collect, std::memory_order_relaxed);
  }
}

[[noreturn]] void report_out_of_memory(HeapState& heap) {
  const std::size_t live = heap.old.used_bytes();
  heap.budget.raise_limit_for_handler(live);
  heap.young.shrink(heap.budget.eden_bound());
  open_eden(heap);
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
  const bool is_stress_turn =
      heap.options.stress && !heap.options.restless && (so_far + 1) % stress_period == 0;
  if (!is_stress_turn && !needs_full_collection(heap)) {
    run_scavenge(heap, true);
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
  heap::run_scavenge(state, state.options.restless);
  heap::settle_request(state);
}

void collect_all() {
  heap::HeapState& state = heap::serving();
  heap::run_full_collection(state);
  heap::settle_request(state);
}

void verify_heap() {
  heap::HeapState& state = heap::serving();
  state.pretenuring.end_loan();
  heap::verify(state, "now");
}

}  // namespace weft
