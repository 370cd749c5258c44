// An exit of tier 1, as data. `weft_leave_by_row` in stubs.cpp reads it.
#pragma once

#include <cstdint>

#include "ir/abi.hpp"

namespace weft::target::x86_64 {

/// A byte for each value follows: the number of its register, or `first_frame_place` plus that of
/// its word in the frame.
struct [[gnu::packed]] ExitRow {
  ir::Link* link;
  std::uint16_t frame_words;
  std::uint8_t count;

  static constexpr std::uint32_t first_frame_place = 16;
};

}  // namespace weft::target::x86_64
