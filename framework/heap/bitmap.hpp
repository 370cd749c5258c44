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

  /// What an inner loop needs, small enough for registers.
  struct View {
    const Word* base;
    Word* cells;

    [[nodiscard]] bool test(const Word* word) const {
      const auto index = static_cast<std::size_t>(word - base);
      return ((cells[index / block_words] >> (index % block_words)) & 1) != 0;
    }

    /// Sets the bits of one to 64 words.
    void set_few(const Word* first, std::size_t count) const {
      const auto index = static_cast<std::size_t>(first - base);
      const std::size_t bit = index % block_words;
      const Word ones = all >> (block_words - count);
      cells[index / block_words] |= ones << bit;
      if (bit + count > block_words) {
        cells[(index / block_words) + 1] |= ones >> (block_words - bit);
      }
    }
  };

  /// All clear. A large one's memory goes back to the system with it. For a small one, the system
  /// calls would take longer than the collection.
  explicit Bitmap(Range covered) : base_(covered.begin), blocks_(blocks_for(covered)) {
    constexpr std::size_t most_small_blocks = 12'000;
    if (blocks_ <= most_small_blocks) {
      small_.resize(blocks_);
      cells_ = small_.data();
    } else {
      large_.emplace(blocks_ * word_bytes, "cannot reserve the collector's tables");
      cells_ = reinterpret_cast<Word*>(large_->begin());
    }
  }

  /// One that can come to cover all of `most`, which starts where `covered` does.
  Bitmap(Range covered, Range most, bool may_have_huge_pages)
      : base_(most.begin), blocks_(blocks_for(most)) {
    large_.emplace(blocks_ * word_bytes, "cannot reserve the collector's tables",
                   blocks_for(covered) * word_bytes);
    cells_ = reinterpret_cast<Word*>(large_->begin());
    usable_blocks_ = blocks_for(covered);
    if (may_have_huge_pages && usable_blocks_ * word_bytes > granule_bytes) {
      large_->prefer_huge_pages();
    }
  }

  /// For one that can grow. False if the system refuses the memory.
  [[nodiscard]] bool cover(Range range) const {
    if (blocks_for(range) <= usable_blocks_) {
      return true;
    }
    // A huge page must be usable as a whole when it is first touched.
    usable_blocks_ =
        blocks_for(range) + std::min(blocks_for(range), 2 * granule_bytes / word_bytes);
    return large_->make_usable(usable_blocks_ * word_bytes);
  }

  [[nodiscard]] View view() { return {base_, cells_}; }
  [[nodiscard]] std::size_t blocks() const { return blocks_; }
  [[nodiscard]] std::size_t block_of(const Word* word) const { return index(word) / block_words; }

  [[nodiscard]] bool test(const Word* word) const {
    return ((cells_[block_of(word)] >> bit_of(word)) & 1) != 0;
  }

  /// For one that can grow, and a word that it may not cover yet.
  [[nodiscard]] bool covers_and_has(const Word* word) const {
    return block_of(word) < usable_blocks_ && test(word);
  }

  void clear_block_of(const Word* word) { cells_[block_of(word)] = 0; }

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

  static std::size_t blocks_for(Range range) { return (range.words() / block_words) + 1; }

  [[nodiscard]] std::size_t index(const Word* word) const {
    assert(word >= base_ && word < base_ + (blocks_ * block_words));
    return word - base_;
  }
  [[nodiscard]] std::size_t bit_of(const Word* word) const { return index(word) % block_words; }

  Word* base_;
  std::size_t blocks_;
  mutable std::size_t usable_blocks_ = 0;
  std::vector<Word> small_;
  std::optional<support::Mapping> large_;
  Word* cells_ = nullptr;
};

}  // namespace weft::heap
