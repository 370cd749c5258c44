// The memory of guest stacks.
//
//   | guard | native stack, growing down <- | -> frames, growing up | slack |
//
// The two parts start within one page, so a shallow stack touches only one or two. Stacks are cut
// from large mappings, because a process may have only some 65,000 mappings.
#pragma once

#include <cstddef>
#include <deque>
#include <span>
#include <vector>

#include "support/mapping.hpp"

namespace weft::heap {

/// Holds stacks of one size.
class StackPool {
 public:
  /// Returns a stack to its pool when it ends.
  class Lease {
   public:
    /// Throws OutOfMemory.
    explicit Lease(StackPool& pool) : pool_(pool), start_(pool.take()) {}
    Lease(const Lease&) = delete;
    Lease& operator=(const Lease&) = delete;
    ~Lease() { pool_.give_back(start_); }

    [[nodiscard]] std::span<std::byte> guard() const { return {start_, guard_bytes}; }
    [[nodiscard]] std::span<std::byte> native() const {
      return {start_ + guard_bytes, pool_.bytes_ + native_share_of_page};
    }
    [[nodiscard]] std::span<std::byte> frames() const {
      return {native().data() + native().size(), pool_.bytes_};
    }

   private:
    StackPool& pool_;
    std::byte* start_;
  };

  /// Each of a stack's two parts gets at least `bytes`.
  explicit StackPool(std::size_t bytes);

  /// Gives the pages of all unused stacks back to the system.
  void trim();

 private:
  static constexpr std::size_t guard_bytes = 65536;
  static constexpr std::size_t native_share_of_page = 3584;

  std::byte* take();
  void give_back(std::byte* start) noexcept;
  void release(std::byte* start) noexcept;
  void add_slab();
  void protect(std::byte* guard);

  std::size_t bytes_;
  std::size_t stride_;
  std::deque<support::Mapping> slabs_;
  std::span<std::byte> uncut_;    ///< The rest of the newest slab.
  std::size_t capacity_ = 0;      ///< The stacks of all slabs.
  std::vector<std::byte*> warm_;  ///< Unused stacks that still have their pages.
  std::vector<std::byte*> cold_;  ///< The other unused ones.
  std::size_t split_guards_ = 0;  ///< Guards that are mappings of their own.
};

}  // namespace weft::heap
