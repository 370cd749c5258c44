// Old space: segments of memory inside one reserved range of addresses.
//
//   | objects and free chunks |bridge| . . gap . . | objects and free chunks |bridge| . . gap . . |
//
// The word after a segment is a bridge, a filler that spans the gap, so the whole range walks as
// one space. Growing moves a bridge up, and joins two segments when their gap closes. Shrinking
// cuts a new gap out of a large free chunk, wherever it lies. Since all is in one range, side
// tables such as the marks are flat arrays.
#pragma once

#include <functional>
#include <vector>

#include "heap/free_lists.hpp"
#include "heap/layout.hpp"
#include "support/mapping.hpp"

namespace weft::heap {

class OldSpace {
 public:
  /// Reserves addresses for itself, and `more_bytes` above them.
  static support::Mapping reserve(std::size_t own_bytes, std::size_t more_bytes);
  /// `patience` is how many seconds the system may take to supply a huge page.
  OldSpace(const support::Mapping& addresses, double patience);

  /// Null only when the reserved range, or the system's memory, is used up.
  Word* try_allocate(std::size_t words) {
    return words <= run_.words() || start_run(words) ? run_.take(words) : nullptr;
  }

  /// For callers that cannot fail. Ends the process where try_allocate() returns null.
  Word* allocate(std::size_t words) {
    if (words > run_.words() && !start_run(words)) [[unlikely]] {
      exhausted();
    }
    return run_.take(words);
  }

  /// Takes at least `least_words`, and up to `most_words` if they adjoin. Fails as allocate() does.
  Range lend(std::size_t least_words, std::size_t most_words);
  void take_back(Range rest);
  /// Makes allocated words free, but keeps them from being used until the next sweep.
  void withhold(Range range);

  /// The range from the first segment to the last bridge, made fit for a walk.
  Range walkable();

  /// In address order, without their bridges.
  [[nodiscard]] const std::vector<Range>& segments() const { return segments_; }
  [[nodiscard]] Range extent() const { return {reserved_.begin, segments_.back().end + 1}; }

  [[nodiscard]] Range reserved() const { return reserved_; }
  [[nodiscard]] bool has_huge_pages() const { return has_huge_pages_; }

  /// All but `live_bytes` counts as free from now on, and a sweeper reports where it lies. Before
  /// the space grows, it calls `sweep_more`, which returns false if nothing is left.
  void begin_sweeping(std::size_t live_bytes, std::function<bool()> sweep_more);
  void add_swept(Range hole, bool is_withheld);
  void end_sweeping() { sweep_more_ = nullptr; }

  /// A compactor forgets all free space, and then reports each gap that it leaves.
  void forget_free_space();
  void add_free_space(Range range) { free_.add(range); }

  /// Gives memory back to the system, the highest first, until about `spare_bytes` are free.
  void shrink(std::size_t spare_bytes);

  [[nodiscard]] const FreeLists& free_lists() const { return free_; }
  /// The chunk that is being allocated from. It is on no list.
  [[nodiscard]] Range run() const { return run_; }
  [[nodiscard]] std::size_t free_bytes() const {
    return (free_.words() * word_bytes) + run_.bytes() + unswept_bytes_ + withheld_bytes_;
  }
  [[nodiscard]] std::size_t withheld_bytes() const { return withheld_bytes_; }
  [[nodiscard]] std::size_t used_bytes() const { return capacity_bytes_ - free_bytes(); }

  [[noreturn]] static void exhausted();

 private:
  bool start_run(std::size_t words);
  Range grow(std::size_t words);
  void touch(Word* fresh);
  void cut_gap(Range chunk, std::size_t most_bytes);
  void segments_changed();
  [[nodiscard]] Word* gap_end(std::size_t segment) const;

  const support::Mapping& mapping_;
  const double patience_;
  bool has_huge_pages_ = true;
  Range reserved_;
  std::vector<Range> segments_;
  std::size_t capacity_bytes_ = 0;
  FreeLists free_;
  Range run_;
  std::size_t unswept_bytes_ = 0;
  std::size_t withheld_bytes_ = 0;
  std::function<bool()> sweep_more_;
};

}  // namespace weft::heap
