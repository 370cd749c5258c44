// The runs of slots that the marker has yet to scan. It lies in segments, since one array would
// stop the guest for long whenever a deep stack made it grow.
#pragma once

#include <algorithm>
#include <vector>

#include "heap/layout.hpp"

namespace weft::heap {

class MarkStack {
 public:
  [[nodiscard]] bool empty() const { return size_ == 0 && spilled_.empty(); }

  void push(Range slots) {
    if (size_ == top_.size()) [[unlikely]] {
      make_room(1);
    }
    top_[size_++] = slots;
  }

  /// For a loop that works on the top segment through pointers. After this that segment is not
  /// empty, unless the stack is, and stays where it is for `count` more pushes.
  void reserve_more(std::size_t count) {
    if (size_ == 0 && !spilled_.empty()) {
      size_ = std::ranges::copy(spilled_.back(), top_.data()).out - top_.data();
      spilled_.pop_back();
    }
    make_room(count);
  }
  [[nodiscard]] Range* begin() { return top_.data(); }
  [[nodiscard]] Range* end() { return top_.data() + size_; }
  void set_end(const Range* end) { size_ = end - top_.data(); }

  template <class Action>
  void for_each(Action action) const {
    for (const std::vector<Range>& segment : spilled_) {
      std::ranges::for_each(segment, action);
    }
    std::for_each_n(top_.begin(), size_, action);
  }

 private:
  static constexpr std::size_t segment_size = 16'384;

  // It spills only what leaves a segment's worth on top, so that pushes and pops do not thrash.
  void make_room(std::size_t count) {
    if (size_ >= 2 * segment_size) {
      spilled_.emplace_back(begin(), begin() + segment_size);
      set_end(std::copy(begin() + segment_size, end(), begin()));
    }
    if (size_ + count > top_.size()) {
      top_.resize(size_ + std::max(count, std::min(size_, segment_size)));
    }
  }

  std::vector<Range> top_;
  std::size_t size_ = 0;
  std::vector<std::vector<Range>> spilled_;
};

}  // namespace weft::heap
