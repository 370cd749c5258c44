// The free chunks of old space, by size: a list for each small size, linked through the chunks'
// second words, and a tree for the rest. Chunks are never merged; each collection starts afresh.
#pragma once

#include <array>
#include <set>
#include <utility>

#include "heap/layout.hpp"

namespace weft::heap {

class FreeLists {
 public:
  /// Makes `range` a free chunk. One of a single word is counted, but is too small for a link.
  void add(Range range);

  /// Removes the smallest chunk of at least `words`. Empty if there is none.
  Range take(std::size_t words);

  [[nodiscard]] std::size_t words() const { return words_; }
  [[nodiscard]] std::size_t largest_words() const;

  /// Calls `action` with each listed chunk, as its list sizes it, before reading that chunk's link.
  template <class Action>
  void for_each(Action action) const {
    for (std::size_t size = 0; size < small_sizes; ++size) {
      for (Word* chunk = small_[size]; chunk != nullptr; chunk = address_of(chunk[1])) {
        action(Range{chunk, chunk + size});
      }
    }
    for (const auto& [size, chunk] : large_) {
      action(Range{chunk, chunk + size});
    }
  }

 private:
  /// So many that the tree stays small, and is quickly thrown away.
  static constexpr std::size_t small_sizes = 1024;

  /// The least size from `words` on whose list has a chunk, or `small_sizes`.
  [[nodiscard]] std::size_t first_occupied(std::size_t words) const;

  std::array<Word*, small_sizes> small_{};
  std::array<std::uint64_t, small_sizes / 64> occupied_{};  // A bit for each list that has a chunk.
  std::set<std::pair<std::size_t, Word*>> large_;
  std::size_t words_ = 0;
};

}  // namespace weft::heap
