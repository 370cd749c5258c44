#include "heap/pretenuring.hpp"

#include <algorithm>
#include <utility>

#include "heap/state.hpp"

namespace weft::heap {

Word* Pretenuring::allocate(std::size_t words) {
  end_loan();
  const std::size_t most_words = heap_.options.restless ? 256 : 8 * kilobyte;
  Range loan = heap_.old.lend(words, std::max(words, most_words));
  count(loan.bytes());
  heap_.totals.allocated_bytes += loan.bytes();
  Word* const start = loan.take(words);
  hot.eden_top = bits_of(loan.begin);
  hot.eden_limit = bits_of(loan.end);
  has_loan_ = true;
  return start;
}

void Pretenuring::count(std::size_t bytes) {
  heap_.totals.pretenured_bytes += bytes;
  if (heap_.totals.pretenured_bytes > next_pause_ || heap_.wants_pause()) {
    request_collection();
  }
}

void Pretenuring::end_loan() {
  if (std::exchange(has_loan_, false)) {
    const Range rest{address_of(hot.eden_top), address_of(hot.eden_limit)};
    heap_.old.take_back(rest);
    heap_.totals.allocated_bytes -= rest.bytes();
    heap_.totals.pretenured_bytes -= rest.bytes();
    hot.eden_top = hot.eden_limit = bits_of(heap_.young.eden().begin);
  }
}

void Pretenuring::judge(double fraction) {
  constexpr double nearly_all = 0.75;
  constexpr std::size_t longest_stretch = 64 * megabyte;
  const std::uint64_t total = heap_.totals.pretenured_bytes;
  if (heap_.options.restless) {
    constexpr std::uint64_t period = 16;  // It is on for a quarter of the scavenges.
    const bool is_turn = heap_.totals.scavenges % period >= period / 4 * 3;
    state_ = !is_turn ? State::Off : heap_.young.is_empty() ? State::On : State::Sampling;
  } else if (state_ == State::On) {
    state_ = total < stretch_end_ ? State::On : State::Sampling;
  } else if (fraction >= nearly_all && state_ == State::Sampling && heap_.young.is_empty()) {
    stretch_bytes_ = std::min(2 * std::max(stretch_bytes_, heap_.options.eden), longest_stretch);
    stretch_end_ = total + stretch_bytes_;
    state_ = State::On;
  } else if (fraction >= nearly_all && !heap_.options.is_eden_fixed) {
    state_ = State::Sampling;
  } else {
    stop();
  }
  next_pause_ = total + heap_.options.eden;
}

void Pretenuring::stop() {
  state_ = State::Off;
  stretch_bytes_ = 0;
}

}  // namespace weft::heap
