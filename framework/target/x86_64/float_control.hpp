// The definitions for target/float_control.hpp. SSE keeps all the bits in the register MXCSR.
#pragma once

#include <xmmintrin.h>

#include <cstdint>

namespace weft::target {

inline std::uint32_t float_control() { return _mm_getcsr(); }

inline void set_float_control(std::uint32_t bits) {
  if (_mm_getcsr() != bits) {  // Writing the register takes ten times as long as reading it.
    _mm_setcsr(bits);
  }
}

constexpr std::uint32_t without_traps(std::uint32_t bits) { return bits | _MM_MASK_MASK; }

}  // namespace weft::target
