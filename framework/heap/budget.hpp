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
        handler_reserve_(std::max(options.max / 8, megabyte)),
        least_growth_(16 * options.eden),
        most_eden_(options.most_eden),
        limit_(options.max) {
    collected(0);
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

  [[nodiscard]] bool wants_collection(std::size_t used) const { return used > threshold_; }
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
    return live_ > max_ ? 0 : std::min(std::max(live_ / 8, 32 * megabyte), max_ / 8);
  }

  /// Growth in proportion keeps the collector's fraction of the time constant. Four fifths, less
  /// what young space may take, keeps the process and the side tables under twice the live data.
  void collected(std::size_t live) {
    live_ = live;
    if (live <= max_) {
      limit_ = max_;
    }
    // Young space is two edens, and may tenure one and a half more before a collection starts.
    const std::size_t young = std::min(eden_bound(), most_eden_) / 2 * 7;
    const std::size_t allowance = live / 5 * 4;
    const std::size_t growth = allowance - std::min(allowance, young);
    threshold_ = std::min(live + std::max({growth, live / 4, least_growth_}), limit_);
  }

  /// Raises the limit for the handler of OutOfMemory, until the program is back under `max`. If a
  /// handler has not brought it back, the next ones get less, as they are likely to leak it too.
  void raise_limit_for_handler(std::size_t live) {
    const std::size_t headroom = limit_ == max_ ? handler_reserve_ : std::max(max_ / 64, megabyte);
    limit_ = is_exhausted(live) ? ceiling() : std::min(live + headroom, exhaustion());
    threshold_ = limit_;
  }

 private:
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
  std::size_t live_ = 0;  // The bytes that were alive after the last full collection.
  /// Old space is collected when it holds more than this.
  std::size_t threshold_ = 0;
};

}  // namespace weft::heap
