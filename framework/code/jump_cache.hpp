// Lets compiled code find a location by greens that are not constants, as after a guest's return.
//
// It is a direct-mapped table for one site. Code hashes the greens, compares them with those of one
// row, and jumps through that row's link. If they differ it calls `fill` first, so it never exits.
#pragma once

#include <bit>
#include <cstddef>
#include <vector>

#include "ir/value.hpp"
#include "jitcode/format.hpp"

namespace weft::code {

class Locations;

class JumpCache {
 public:
  static constexpr unsigned index_bits = 11;
  /// The index is the top bits of the sum of the greens times this.
  static constexpr ir::Word multiplier = 0x9e3779b97f4a7c15;

  JumpCache(Locations& locations, const jitcode::Image& image, const jitcode::Site& site);

  /// A row holds the greens, and then the link. Its size is a power of two.
  [[nodiscard]] std::size_t row_bytes() const { return row_words() * sizeof(ir::Word); }
  [[nodiscard]] ir::Word first_row() const { return ir::word_of(words_.data()); }

  /// An `ir::Thunk`, whose function is the cache. Its values are a condition, a row and the greens.
  static void* fill(ir::Word cache, ir::Word* values);

  /// Call when locations have been dropped.
  void clear();

 private:
  [[nodiscard]] std::size_t row_words() const { return std::bit_ceil(site_.greens.count + 1); }

  Locations& locations_;
  const jitcode::Image& image_;
  const jitcode::Site& site_;
  std::vector<ir::Word> words_;
};

}  // namespace weft::code
