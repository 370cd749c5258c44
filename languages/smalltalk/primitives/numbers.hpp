// What the primitives of Integers and of Floats share.
#pragma once

#include <cmath>

#include "objects/integers.hpp"

namespace st {

inline double to_double(Ref number) {
  if (weft::is_float(number)) {
    return weft::unbox_float(number);
  }
  return weft::is_integer(number) ? static_cast<double>(weft::unbox_integer(number))
                                  : big::to_double(number);
}

/// An Integer, or failed() for an infinity or a NaN.
inline Ref truncated(double number) {
  if (std::abs(number) < 0x1p60) {
    return weft::box_integer(static_cast<std::int64_t>(number));
  }
  return std::isfinite(number) ? big::from_double(number) : failed();
}

inline bool is_finite(Ref number) {
  return !weft::is_float(number) || std::isfinite(weft::unbox_float(number));
}

/// Rounds down. It takes a few instructions, where std::floor may be a call.
inline double floored(double number) {
  if (std::abs(number) < 0x1p52) {
    const auto whole = static_cast<std::int64_t>(number);
    return static_cast<double>(static_cast<double>(whole) > number ? whole - 1 : whole);
  }
  return number;
}

}  // namespace st
