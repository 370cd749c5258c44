// Where the policy's time comes from.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>

namespace weft::policy {

/// An integer, because arithmetic on floats would raise the guest's floating-point flags.
using Nanoseconds = std::int64_t;

class Clock {
 public:
  Clock() = default;
  Clock(const Clock&) = delete;
  Clock& operator=(const Clock&) = delete;
  virtual ~Clock() = default;

  /// The time since the start. `work` is the sum of the prices of all that has been reported.
  [[nodiscard]] virtual Nanoseconds now(Nanoseconds work) const = 0;
  /// How long a job has taken by this clock.
  [[nodiscard]] virtual Nanoseconds duration(Nanoseconds price, Nanoseconds measured) const = 0;
};

class WallClock final : public Clock {
 public:
  [[nodiscard]] Nanoseconds now(Nanoseconds /*work*/) const override {
    return std::chrono::nanoseconds(std::chrono::steady_clock::now() - start_).count();
  }
  /// A job that took many times its price was not running all the while.
  [[nodiscard]] Nanoseconds duration(Nanoseconds price, Nanoseconds measured) const override {
    return std::min(measured, 6 * price);
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// The clock of the option `sync`. It counts work, so every run makes the same decisions.
class WorkClock final : public Clock {
 public:
  [[nodiscard]] Nanoseconds now(Nanoseconds work) const override { return work; }
  [[nodiscard]] Nanoseconds duration(Nanoseconds price, Nanoseconds /*measured*/) const override {
    return price;
  }
};

}  // namespace weft::policy
