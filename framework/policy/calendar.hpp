// The policy's time, and the two kinds of number that forget with it.
//
// Forgetting goes by epochs. One ends after some time, or after some amount of recording, so that
// a program that makes code quickly also loses it quickly. A program that sleeps loses nothing:
// however long the sleep, it ends one epoch. Numbers decay when they are read, so an epoch costs
// nothing for each of them.
#pragma once

#include <algorithm>
#include <cstdint>

#include "policy/clock.hpp"
#include "policy/parameters.hpp"

namespace weft::policy {

using Epoch = std::uint32_t;

class Calendar {
 public:
  Calendar(const Parameters& parameters, const Clock& clock)
      : parameters_(parameters), clock_(clock) {}

  void add_work(Nanoseconds price) { work_ += price; }
  [[nodiscard]] Nanoseconds work() const { return work_; }
  [[nodiscard]] const Clock& clock() const { return clock_; }

  /// Reads the clock.
  Nanoseconds now() { return last_read_ = clock_.now(work_); }
  /// What `now` last returned. The chores keep it recent.
  [[nodiscard]] Nanoseconds last_read() const { return last_read_; }

  [[nodiscard]] Epoch epoch() const { return epoch_; }
  /// An era is `memory_epochs` epochs. Verdicts and back-offs fade by eras.
  [[nodiscard]] Epoch era() const { return era_; }

  void count_new_operations(std::size_t count) { operations_in_epoch_ += count; }
  [[nodiscard]] bool is_epoch_over() const {
    return last_read_ - epoch_began_ >= parameters_.epoch_time ||
           operations_in_epoch_ >= parameters_.epoch_operations;
  }
  void begin_epoch() {
    era_ = ++epoch_ / parameters_.memory_epochs;
    epoch_began_ = last_read_;
    operations_in_epoch_ = 0;
  }

 private:
  const Parameters& parameters_;
  const Clock& clock_;
  Nanoseconds work_ = 0;
  Nanoseconds last_read_ = 0;
  Nanoseconds epoch_began_ = 0;
  std::size_t operations_in_epoch_ = 0;
  Epoch epoch_ = 0;
  Epoch era_ = 0;
};

/// Halves with each period, which may be an epoch or an era.
class DecayingCount {
 public:
  [[nodiscard]] std::uint64_t at(Epoch period) const {
    return count_ >> std::min<Epoch>(period - period_, 63);
  }
  void set(std::uint64_t count, Epoch period) {
    count_ = count;
    period_ = period;
  }
  /// Returns the sum.
  std::uint64_t add(std::uint64_t amount, Epoch period) {
    set(at(period) + amount, period);
    return count_;
  }

 private:
  std::uint64_t count_ = 0;
  Epoch period_ = 0;
};

/// Doubles a wait with each failure, and takes one doubling back with each era.
class BackOff {
 public:
  [[nodiscard]] std::uint32_t doublings(Epoch era) const {
    return doublings_ - std::min(doublings_, std::max(era, era_) - era_);
  }
  [[nodiscard]] std::uint64_t stretch(std::uint64_t wait, Epoch era) const {
    return wait << doublings(era);
  }
  void fail(std::uint32_t most_doublings, Epoch era, std::uint32_t step = 1) {
    constexpr std::uint32_t most_that_fit = 20;  // Whatever a user has tuned.
    doublings_ = std::min({doublings(era) + step, most_doublings, most_that_fit});
    era_ = era;
  }
  /// Takes nothing back before then, for a wait that itself lasts for eras.
  void hold_until(Epoch era) { era_ = era; }

 private:
  std::uint32_t doublings_ = 0;
  Epoch era_ = 0;
};

}  // namespace weft::policy
