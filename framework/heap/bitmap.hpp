// A bit for each word of a range. The marker sets the bits of all of a live object's words, so the
// clear runs are the free space, and counting bits measures live data without touching it.
#pragma once

#include <bit>
#include <cassert>
#include <optional>
#include <vector>

#include "heap/layout.hpp"
#include "support/mapping.hpp"

namespace weft::heap {

class Bitmap {
 public:
  /// The words that one cell of the bitmap covers.
  static constexpr std::size_t block_words = 64;

  /// All clear. A large one's memory goes back to the system with it. For a small one, the system
  /// calls would take longer than the collection.
  explicit Bitmap(Range covered)
      : base_(covered.begin), blocks_((covered.words() / block_words) + 1) {
    constexpr std::size_t most_small_blocks = 12'000;
    if (blocks_ <= most_small_blocks) {
      small_.resize(blocks_);
      cells_ = small_.data();
    } else {
      large_.emplace(blocks_ * word_bytes, "cannot reserve the collector's tables");
      cells_ = reinterpret_cast<Word*>(large_->begin());
    }
  }

  [[nodiscard]] std::size_t blocks() const { return blocks_; }
  [[nodiscard]] std::size_t block_of(const Word* word) const { return index(word) / block_words; }

  [[nodiscard]] bool test(const Word* word) const {
    return ((cells_[block_of(word)] >> bit_of(word)) & 1) != 0;
  }

  /// The set bits before `word` in its block.
  [[nodiscard]] std::size_t count_before(const Word* word) const {
    return std::popcount(cells_[block_of(word)] & ~(all << bit_of(word)));
  }

  [[nodiscard]] std::size_t count_in(std::size_t block) const {
    return std::popcount(cells_[block]);
  }

  /// Inverts the bits of a range that is not empty: marks a whole object, or unmarks it.
  void flip(Range range) {
    assert(range.begin < range.end);
    const std::size_t last = block_of(range.end - 1);
    Word mask = all << bit_of(range.begin);
    for (std::size_t block = block_of(range.begin); block < last; ++block) {
      cells_[block] ^= mask;
      mask = all;
    }
    cells_[last] ^= mask & (all >> (block_words - 1 - bit_of(range.end - 1)));
  }

  /// The first word of `range` whose bit is `value`, or its end.
  [[nodiscard]] Word* find(Range range, bool value) const {
    for (Word* word = range.begin; word < range.end; word += block_words - bit_of(word)) {
      const Word cell = cells_[block_of(word)];
      if (const Word ahead = (value ? cell : ~cell) >> bit_of(word); ahead != 0) {
        return std::min(word + std::countr_zero(ahead), range.end);
      }
    }
    return range.end;
  }

  /// Calls `action` with each longest run of words whose bits are `value`, in address order.
  template <class Action>
  void for_each_run(Range range, bool value, Action action) const {
    while ((range.begin = find(range, value)) != range.end) {
      const Range run{range.begin, find(range, !value)};
      action(run);
      range.begin = run.end;
    }
  }

  /// Calls `action` with each marked object, in address order. It may move the object down.
  template <class Action>
  void for_each_marked(Range range, Action action) const {
    for_each_run(range, true, [&](Range run) { for_each_object(run, action); });
  }

 private:
  static constexpr Word all = ~Word{0};

  [[nodiscard]] std::size_t index(const Word* word) const {
    assert(word >= base_ && word < base_ + (blocks_ * block_words));
    return word - base_;
  }
  [[nodiscard]] std::size_t bit_of(const Word* word) const { return index(word) % block_words; }

  Word* base_;
  std::size_t blocks_;
  std::vector<Word> small_;
  std::optional<support::Mapping> large_;
  Word* cells_ = nullptr;
};

}  // namespace weft::heap
