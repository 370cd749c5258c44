// Finds the compiled code that is running, on any of a thread's stacks.
//
// Each call of compiled code by the run time opens a segment of the native stack. While the run
// time is at work, all segments wait in calls, and their words hold the return addresses of their
// units.
//
// Segments need not close in order, or at all: a fiber may wait in one, and a longjmp or the end of
// a fiber drops some without a word. So a segment's record lies here, and its top word on the stack
// points to that. Once that word has been overwritten or unmapped, the segment is known to be dead.
// Until then it counts as alive, which only delays the freeing of some code.
#pragma once

#include <deque>
#include <functional>

#include "ir/abi.hpp"
#include "support/messages.hpp"

namespace weft::code {

class StackSegments {
  struct Segment : ir::StackSegment {
    Segment* const volatile* top = nullptr;  ///< Null while it is free.
    Segment* next_free = nullptr;
  };

 public:
  /// Runs the code of `link` in a new segment.
  ir::Outcome run(ir::Context& context, ir::Link& link) {
    return within_segment(
        [&](Segment& segment) { return follow(context, link, segment.empty_room); });
  }
  /// Makes `unit` count as running for as long as `work` does.
  template <class Work>
  auto hold(const void* unit, const Work& work) {
    return within_segment([&](Segment& segment) {
      segment.bottom = const_cast<Segment**>(segment.top);
      segment.innermost_unit = unit;
      return work();
    });
  }

  /// Shows every word that may be a return address of running code, or the address of its unit.
  /// Returns false if the system does not let it see them all.
  bool for_each_word(const std::function<void(ir::Word)>& visit);

  /// How many may be alive.
  [[nodiscard]] std::size_t size() const { return segments_.size(); }

 private:
  // Under AddressSanitizer a local need not lie on the stack, and this one must.
  template <class Work>
  [[gnu::no_sanitize_address]] std::invoke_result_t<Work, Segment&> within_segment(
      const Work& work) {
    if (free_ == nullptr) [[unlikely]] {
      replenish();
    }
    Segment& segment = *free_;
    free_ = segment.next_free;
    Segment* const volatile top = &segment;
    segment.top = &top;
    segment.bottom = nullptr;
    const auto result = work(segment);
    if (segment.top != &top) [[unlikely]] {
      support::fatal("a fiber's stack was moved or overwritten while it waited in compiled code");
    }
    release(segment);
    return result;
  }

  void release(Segment& segment) {
    segment.top = nullptr;
    segment.next_free = free_;
    free_ = &segment;
  }
  void release_dead();
  void replenish();

  std::deque<Segment> segments_;
  Segment* free_ = nullptr;
  std::size_t next_search_at_ = 256;  // The number of segments at which dead ones are looked for.
};

}  // namespace weft::code
