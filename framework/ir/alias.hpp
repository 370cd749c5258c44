// Which writes can change which memory.
#pragma once

#include <array>
#include <cassert>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace weft::ir {

/// Names a class of loads and stores, or the set of all that one function may write. The low bits
/// speak of C++ memory. Each high bit is an area of the heap or the stack zone.
using AliasId = std::uint32_t;

inline constexpr AliasId any_memory = 0;
inline constexpr AliasId no_memory = 1;

inline constexpr unsigned first_area_bit = 24;
inline constexpr AliasId area_bits = ~AliasId{0} << first_area_bit;

inline constexpr auto area_names = std::to_array<std::string_view>(
    {"frame_slot", "frame_top", "slot", "element", "raw", "shape", "shared", "exceptions"});

constexpr AliasId area(unsigned number) {
  return no_memory | (AliasId{1} << (first_area_bit + number));
}

/// The areas never alias each other, nor any class of C++ memory.
inline constexpr AliasId frame_slot = area(0);
inline constexpr AliasId frame_top = area(1);  ///< The pointer to the stack zone's free end.
inline constexpr AliasId object_slot = area(2);
inline constexpr AliasId object_element = area(3);
inline constexpr AliasId object_raw = area(4);
inline constexpr AliasId object_shape = area(5);
inline constexpr AliasId shared_memory = area(6);  ///< Another thread may write it at any time.
/// The thread's record of its exceptions. Any call may read and write it, whatever its other
/// effects.
inline constexpr AliasId exception_state = area(7);

constexpr bool is_area(AliasId alias) { return (alias & area_bits) != 0; }
constexpr bool is_in_stack_zone(AliasId alias) { return alias == frame_slot || alias == frame_top; }
/// Whether its stores wait until something may look; see optimizer/frames.hpp.
constexpr bool is_delayed(AliasId alias) {
  return is_in_stack_zone(alias) || alias == exception_state;
}

/// A bit matrix, with a row for each writer and a column for each class. It is not a partition:
/// one field has different classes when reached through its struct and through a reference.
struct AliasTable {
  /// If this is null, as for text traces, each class aliases only itself.
  const std::uint8_t* bits = nullptr;
  std::uint64_t row_bytes = 0;

  /// Whether a store of the class `writer`, or a call that writes that set, may change what a load
  /// of the class `read` sees.
  [[nodiscard]] bool may_change(AliasId writer, AliasId read) const {
    if (is_area(read)) {
      return writer == any_memory || (writer & read & area_bits) != 0;
    }
    writer &= ~area_bits;
    if (writer == no_memory) {
      return false;
    }
    if (writer == any_memory || read == any_memory) {
      return true;
    }
    if (bits == nullptr) {
      return writer == read;
    }
    assert(read / 8 < row_bytes && "only a class can be read, not a set of writes");
    return ((bits[(writer * row_bytes) + (read / 8)] >> (read % 8)) & 1) != 0;
  }
};

}  // namespace weft::ir
