// When old space is collected, and when the program is out of memory. All figures are bytes of
// objects in old space.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>

#include "heap/options.hpp"

namespace weft::heap {

class Budget {
 public:
  explicit Budget(const Options& options)
      : max_(options.max),
        handler_reserve_(std::max(options.max / 8, megabyte)),
        least_growth_(16 * options.eden),
        most_eden_(std::min(options.most_eden, bytes_copied_in(options.pause_seconds))),
        limit_(options.max) {
    collected(0, 0);
  }

  /// The address space to reserve: the ceiling, with extra for gaps and for emptying young space,
  /// as far as `ulimit -v` allows.
  [[nodiscard]] std::size_t reservation() const {
    return std::clamp(support::limit_on(RLIMIT_AS) / 3, ceiling(),
                      (2 * ceiling()) + (3 * gigabyte));
  }

  /// Allocation cannot collect, so it cannot tell live data from garbage. It may go on to the
  /// ceiling, and the next safepoint judges. Modest objects may go a little further, so that the
  /// garbage of large ones never prevents an instance, a closure or an error's message.
  [[nodiscard]] bool admits(std::size_t used, std::size_t more) const {
    constexpr std::size_t most_modest = 256 * kilobyte;
    return more <= max_ && used + more <= ceiling() + (more <= most_modest ? handler_reserve_ : 0);
  }

  [[nodiscard]] bool wants_cycle(std::size_t used) const { return used > start_; }
  /// How much more may be allocated until the marking that starts now should be over.
  [[nodiscard]] std::size_t runway(std::size_t used) const {
    return std::max({threshold_ - std::min(used, threshold_), used / 32, kilobyte});
  }
  [[nodiscard]] bool is_overdue(std::size_t used) const { return used > threshold_; }
  [[nodiscard]] bool is_over_limit(std::size_t live) const { return live > limit_; }
  [[nodiscard]] bool is_exhausted(std::size_t live) const { return live > exhaustion(); }

  /// The free space to keep after a collection. Memory is slow to get back from the system, so this
  /// is what will be filled before the next one, unless the heap has become small.
  [[nodiscard]] std::size_t spare(std::size_t live, std::size_t eden_bytes) const {
    const std::size_t headroom = threshold_ - std::min(live, threshold_);
    return std::min(headroom + eden_bytes, (2 * live) + (least_growth_ / 2));
  }

  /// How large eden may grow. The limit is tested only when eden is full, so past `max`, where each
  /// handler has little headroom, eden stays small.
  [[nodiscard]] std::size_t eden_bound() const {
    return live_ > max_ ? 0 : std::min({std::max(live_ / 8, 32 * megabyte), max_ / 8, most_eden_});
  }

  /// Growth in proportion keeps the collector's fraction of the time constant. Four fifths, less
  /// what young space may take, keeps the process and the side tables under twice the live data.
  /// `live` is an estimate, and `kept` what the collection has left.
  void collected(std::size_t kept, std::size_t live) {
    live_ = live;
    if (kept <= max_) {
      limit_ = max_;
    }
    // Young space is two edens, and may tenure one and a half more before a collection starts.
    const std::size_t young = eden_bound() / 2 * 7;
    const std::size_t allowance = live / 5 * 4;
    const std::size_t growth = allowance - std::min(allowance, young);
    // A small heap may grow by more, since that saves much time for little memory.
    const std::size_t least = std::clamp(2 * live, least_growth_ / 3 * 4, 3 * least_growth_);
    threshold_ = std::min(live + std::max({growth, live / 4, least}), limit_);
    // The guest needs the last quarter while the marker works.
    start_ = std::max(threshold_ - ((threshold_ - std::min(live, threshold_)) / 4), kept);
  }

  /// Raises the limit for the handler of OutOfMemory, until the program is back under `max`. If a
  /// handler has not brought it back, the next ones get less, as they are likely to leak it too.
  void raise_limit_for_handler(std::size_t live) {
    const std::size_t headroom = limit_ == max_ ? handler_reserve_ : std::max(max_ / 64, megabyte);
    limit_ = is_exhausted(live) ? ceiling() : std::min(live + headroom, exhaustion());
    start_ = threshold_ = limit_;
  }

 private:
  /// All of eden may survive, however little has so far. This is a rate for small objects.
  static std::size_t bytes_copied_in(double seconds) {
    return static_cast<std::size_t>(std::lround(seconds * 1200)) * megabyte;
  }

  [[nodiscard]] std::size_t ceiling() const {
    return (2 * max_) + handler_reserve_ + least_growth_;
  }
  /// A little short of the ceiling, so that a REPL can still be told to drop its data.
  [[nodiscard]] std::size_t exhaustion() const { return ceiling() - (least_growth_ / 2); }

  std::size_t max_;
  /// How far past `max` the first handler of OutOfMemory may go.
  std::size_t handler_reserve_;
  std::size_t least_growth_;
  std::size_t most_eden_;
  /// More live data than this is out of memory. It is `max` except while a handler runs.
  std::size_t limit_;
  std::size_t live_ = 0;       // The bytes that were alive after the last collection of old space.
  std::size_t start_ = 0;      // A cycle starts when old space holds more than this,
  std::size_t threshold_ = 0;  // and should have found the dead before it holds more than this.
};

}  // namespace weft::heap
