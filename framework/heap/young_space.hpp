// Eden between two survivor spaces:
//
//   | survivors A . . |  eden  . . . . . . . . . . . . | survivors B . . |
//
// A scavenge empties eden and one survivor space into the other. In this order the two that it
// empties are always adjacent, so one range check tells whether an object must move.
//
// A small eden stays in the cache, but a large one gives objects time to die. So each space can
// grow, and eden's size follows the fraction of it that survives, as far as the pause allows.
#pragma once

#include "heap/layout.hpp"
#include "support/mapping.hpp"

namespace weft::heap {

/// Eden's top and limit are in the hot state, so only the serving heap's young space can be used.
class YoungSpace {
 public:
  /// Lies at the end of `addresses`, above old space, so that one comparison tells what is young.
  YoungSpace(support::Mapping& addresses, std::size_t least_eden_bytes,
             std::size_t most_eden_bytes);
  static std::size_t bytes_to_reserve(std::size_t most_eden_bytes) {
    return (2 * most_eden_bytes) + granule_bytes;
  }

  [[nodiscard]] Range all() const { return all_; }
  [[nodiscard]] Range eden() const { return eden_; }
  [[nodiscard]] Range newborns() const { return {eden_.begin, address_of(detail::hot.eden_top)}; }
  [[nodiscard]] Range survivors() const { return survivors_; }
  [[nodiscard]] bool is_empty() const { return newborns().empty() && survivors_.empty(); }

  /// What the next scavenge empties, and what it fills.
  [[nodiscard]] Range from_space() const {
    return {std::min(survivors_.begin, eden_.begin), std::max(survivors_.end, eden_.end)};
  }
  [[nodiscard]] Range to_space() const { return {future_, future_ + (eden_.words() / 2)}; }

  /// Takes words from eden. Returns null if it is full.
  Word* allocate(std::size_t words);

  /// Ends a scavenge that has filled to-space up to `top`.
  void flip(Word* top);

  /// Ends a pause. The next is requested when `bytes` have been allocated, or eden is full.
  void open(std::size_t bytes) const;

  /// Resizes eden up to `bound`, after a scavenge that has copied `survived` of `born` bytes, and
  /// taken the fraction `of_its_time`.
  void adapt(std::size_t born, std::size_t survived, double of_its_time, std::size_t bound);

  /// Gives memory back if eden has been larger than `bound`. Young space must be empty.
  void shrink(std::size_t bound);

 private:
  void resize_eden(std::size_t bytes, std::size_t floor_bytes);

  std::size_t least_eden_bytes_;  // Only long pauses make it smaller than this.
  std::size_t most_eden_bytes_;
  std::size_t peak_eden_bytes_;
  std::size_t copied_at_this_size_ = 0;
  support::Mapping mapping_;
  Range all_;
  Range eden_;
  Range survivors_;
  Word* future_;
};

}  // namespace weft::heap
