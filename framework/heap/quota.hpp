// How much one step of a collection may do. Work is counted in words that are read.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "support/stopwatch.hpp"

namespace weft::heap {

class Quota {
 public:
  /// It lasts for `least` words in any case, and then until `most` words or `seconds` have gone.
  Quota(std::size_t least, std::size_t most, double seconds)
      : most_(std::max(least, most)), seconds_(seconds), next_check_(least) {}
  static Quota unlimited() { return {SIZE_MAX, SIZE_MAX, 0}; }

  /// What may be done before is_spent() need be asked again.
  [[nodiscard]] std::size_t until_check() const {
    return std::min(next_check_ - std::min(next_check_, spent_), check_interval);
  }
  void spend(std::size_t words) { spent_ += words; }
  [[nodiscard]] std::size_t spent() const { return spent_; }

  [[nodiscard]] bool is_spent() {
    if (spent_ >= next_check_ && spent_ < most_ && stopwatch_.seconds() < seconds_) {
      next_check_ = std::min(most_, spent_ + check_interval);
    }
    return spent_ >= next_check_;
  }

 private:
  static constexpr std::size_t check_interval = 4096;

  std::size_t most_;
  double seconds_;
  std::size_t next_check_;
  std::size_t spent_ = 0;
  support::Stopwatch stopwatch_;
};

}  // namespace weft::heap
