// When old space is collected, and when the program is out of memory. All figures are bytes of
// objects in old space.
#pragma once

#include <algorithm>
#include <cstddef>

#include "heap/options.hpp"

namespace weft::heap {

class Budget {
 public:
  explicit Budget(const Options& options)
      : max_(options.max),
        handler_room_(std::max(options.max / 8, megabyte)),
        least_growth_(8 * options.eden),
        limit_(options.max) {
    collected(0);
  }

  /// The address space to reserve: the ceiling, with room for gaps and for emptying young space.
  [[nodiscard]] std::size_t reservation() const { return (2 * ceiling()) + (3 * gigabyte); }

  /// Allocation cannot collect, so it cannot tell live data from garbage. It may go on to the
  /// ceiling, and the next safepoint judges.
  [[nodiscard]] bool admits(std::size_t used, std::size_t more) const {
    return more <= max_ && used + more <= ceiling();
  }

  [[nodiscard]] bool wants_collection(std::size_t used) const { return used > threshold_; }
  [[nodiscard]] bool is_over_limit(std::size_t live) const { return live > limit_; }

  /// How much may be added before the next collection.
  [[nodiscard]] std::size_t room(std::size_t used) const {
    return threshold_ - std::min(used, threshold_);
  }

  /// Growth in proportion keeps the collector's share of the time constant. Two thirds keeps the
  /// process, side tables included, under twice its live data.
  void collected(std::size_t live) {
    if (live <= max_) {
      limit_ = max_;
    }
    threshold_ = std::min(live + std::max(live / 3 * 2, least_growth_), limit_);
  }

  /// Raises the limit for the handler of OutOfMemory, until the program is back under `max`.
  void make_room_for_handler(std::size_t live) {
    limit_ = std::min(live + handler_room_, ceiling());
    collected(live);
  }

 private:
  [[nodiscard]] std::size_t ceiling() const { return (2 * max_) + handler_room_ + least_growth_; }

  std::size_t max_;
  std::size_t handler_room_;
  std::size_t least_growth_;
  std::size_t limit_;
  std::size_t threshold_ = 0;
};

}  // namespace weft::heap
