// Eden between two survivor spaces:
//
//   | survivors A |      eden      | survivors B |
//
// A scavenge empties eden and one survivor space into the other. In this order the two that it
// empties are always adjacent, so one range check tells whether an object must move.
#pragma once

#include <utility>

#include "heap/layout.hpp"
#include "support/mapping.hpp"

namespace weft::heap {

/// Eden's top is in the hot state, so only the serving heap's young space can be used.
class YoungSpace {
 public:
  explicit YoungSpace(std::size_t eden_bytes)
      : mapping_((2 * eden_bytes) + (2 * granule_bytes), "cannot reserve young space") {
    const std::size_t half = eden_bytes / word_bytes / 2;
    Word* const start = align_up(reinterpret_cast<Word*>(mapping_.begin()), granule_bytes);
    all_ = {start, start + (4 * half)};
    past_ = {start, start + half};
    eden_ = {past_.end, past_.end + (2 * half)};
    future_ = {eden_.end, all_.end};
    survivors_ = {past_.begin, past_.begin};
    if (eden_bytes >= granule_bytes) {
      mapping_.prefer_huge_pages();
    }
  }

  [[nodiscard]] Range all() const { return all_; }
  [[nodiscard]] Range eden() const { return eden_; }
  [[nodiscard]] Range newborns() const { return {eden_.begin, address_of(detail::hot.eden_top)}; }
  [[nodiscard]] Range survivors() const { return survivors_; }

  /// What the next scavenge empties, and what it fills.
  [[nodiscard]] Range from_space() const {
    return {std::min(past_.begin, eden_.begin), std::max(past_.end, eden_.end)};
  }
  [[nodiscard]] Range to_space() const { return future_; }

  /// Null if eden is full.
  Word* allocate(std::size_t words) {
    Word* const start = newborns().end;
    if (words > static_cast<std::size_t>(eden_.end - start)) {
      return nullptr;
    }
    detail::hot.eden_top = bits_of(start + words);
    return start;
  }

  /// Ends a scavenge that has filled to-space up to `top`.
  void flip(Word* top) {
    std::swap(past_, future_);
    survivors_ = {past_.begin, top};
    detail::hot.eden_top = bits_of(eden_.begin);
  }

 private:
  support::Mapping mapping_;
  Range all_;
  Range eden_;
  Range past_;
  Range future_;
  Range survivors_;  // The used part of past_.
};

}  // namespace weft::heap
