// Which writes can change which memory.
#pragma once

#include <cstddef>
#include <cstdint>

namespace weft::ir {

/// Names a class of loads and stores, or the set of all that one function may write.
using AliasId = std::uint32_t;

inline constexpr AliasId any_memory = 0;
inline constexpr AliasId no_memory = 1;

/// A bit matrix, with a row for each writer and a column for each class. It is not a partition:
/// one field has different classes when reached through its struct and through a reference.
struct AliasTable {
  const std::uint8_t* bits = nullptr;  ///< Without bits, as in text traces, classes are disjoint.
  std::uint64_t row_bytes = 0;

  [[nodiscard]] bool may_change(AliasId writer, AliasId read) const {
    if (writer == no_memory) {
      return false;
    }
    if (writer == any_memory || read == any_memory) {
      return true;
    }
    if (bits == nullptr) {
      return writer == read;
    }
    return ((bits[(writer * row_bytes) + (read / 8)] >> (read % 8)) & 1) != 0;
  }
};

}  // namespace weft::ir
