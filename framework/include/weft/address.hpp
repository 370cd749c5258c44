// The address of a C++ object as an immediate, so that a heap object can point to its code or its
// shape. It owns nothing: <weft/native.hpp> is for a C++ object that should die with its holder.
#pragma once

#include <cstdint>

#include "weft/object.hpp"

namespace weft {

/// The result is an integer to the collector, and to is_integer().
inline Ref box_address(const void* address) noexcept {
  return box_integer(reinterpret_cast<std::intptr_t>(address));
}

template <class T>
T* unbox_address(Ref address) noexcept {
  return reinterpret_cast<T*>(unbox_integer(address));
}

}  // namespace weft
