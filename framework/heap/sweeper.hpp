// Turns the unmarked runs of old space into free chunks, a region at a time, when a step has time
// for it or an allocation finds none. It reads only the bitmap.
//
// It also chooses the regions that the next cycle will evacuate. Their holes stay off the free
// lists, so that they are still sparse then.
#pragma once

#include <vector>

#include "heap/bitmap.hpp"
#include "heap/candidates.hpp"
#include "heap/old_space.hpp"

namespace weft::heap {

class Sweeper {
 public:
  struct Plan {
    Regions regions;
    std::size_t live_bytes;
    /// The free space that the heap will need before long. Any more may as well be given back.
    std::size_t spare_bytes;
    /// The last cycle's candidates. One that is still sparse could not be emptied, and waits a
    /// turn.
    std::vector<std::size_t> passed_over;
  };

  /// Takes over all free space. Objects that are made from now on lie in no part that is unswept.
  Sweeper(OldSpace& old, const Bitmap& marks, Plan plan);
  Sweeper(const Sweeper&) = delete;
  Sweeper& operator=(const Sweeper&) = delete;
  ~Sweeper();

  [[nodiscard]] bool is_done() const { return unswept_.empty(); }
  /// Returns the work that it took, in words.
  std::size_t sweep_region();

  /// The numbers of the regions that it has chosen, in ascending order.
  [[nodiscard]] const std::vector<std::size_t>& fragmented() const { return fragmented_; }

  /// The unswept dead words from `start` on. Empty if that is alive, or has been swept.
  [[nodiscard]] Range dead_run_at(Word* start) const;

 private:
  bool choose(std::size_t number, std::size_t live_bytes, std::size_t free_bytes,
              std::size_t holes);

  OldSpace& old_;
  const Bitmap& marks_;
  const Plan plan_;
  std::vector<Range> unswept_;  // The highest comes first.
  std::vector<Range> holes_;
  std::vector<std::size_t> fragmented_;
  // What is left of the allowances for candidates, in bytes.
  std::size_t movable_;
  std::size_t withholdable_;
  std::size_t surplus_;
};

}  // namespace weft::heap
