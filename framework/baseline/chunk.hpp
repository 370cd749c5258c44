// Memory for tier 1's code. No page is writable and executable at once: the same bytes are mapped
// twice, so writing code and aiming its jumps take no system call.
//
// Two mappings of one memory are shared ones, so the child of a fork shares them with its parent.
// A fork therefore seals every chunk. From then on either process only makes a jump go through its
// link again, which is right for both, and new code goes to new chunks.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace weft::baseline {

class Chunk {
 public:
  /// Throws std::system_error.
  explicit Chunk(std::size_t bytes);
  Chunk(const Chunk&) = delete;
  Chunk& operator=(const Chunk&) = delete;
  ~Chunk();

  [[nodiscard]] bool is_sealed() const;
  [[nodiscard]] bool has_room_for(std::size_t bytes) const {
    return !is_sealed() && used_ + bytes + alignment <= size_;
  }
  /// Copies code to the end, and returns the address at which it runs.
  const std::byte* append(std::span<const std::uint8_t> code);
  /// The address through which that code can be changed.
  [[nodiscard]] std::byte* writable(const std::byte* code) const {
    return writable_ + (code - executable_);
  }

  static constexpr std::size_t alignment = 16;

 private:
  std::size_t size_;
  std::size_t used_ = 0;
  std::uint64_t forks_at_birth_;
  std::byte* executable_;
  std::byte* writable_ = nullptr;
};

}  // namespace weft::baseline
