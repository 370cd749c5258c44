// The translator tells references, frames and the areas of objects from other memory by the address
// spaces of their pointers, which no optimization loses. To the machine they are all the same.
#pragma once

#include <cstddef>

namespace weft::detail {

namespace space {
inline constexpr int reference = 1;
inline constexpr int frame = 2;
inline constexpr int slot = 3;
inline constexpr int element = 4;
inline constexpr int raw = 5;
inline constexpr int shape = 6;
inline constexpr int shared = 7;      ///< Anything may change it, so each read is made.
inline constexpr int exceptions = 8;  ///< The thread's record of those that are thrown and caught.
}  // namespace space

#ifdef WEFT_TRANSLATING
template <int Space, class T>
using In = T __attribute__((address_space(Space)));
#else
template <int Space, class T>
using In = T;
#endif

template <int Space, class T, class Base>
[[gnu::always_inline]] inline In<Space, T>* at(Base* base, std::ptrdiff_t offset) noexcept {
  // Only a cast in the style of C may change the address space.
  return (In<Space, T>*)((In<Space, std::byte>*)base + offset);
}

template <class T>
struct [[gnu::may_alias, gnu::packed]] Untyped {
  T value;
};

template <int Space, class T, class Base>
[[gnu::always_inline]] inline T load_any(Base* base, std::ptrdiff_t offset) noexcept {
  return at<Space, Untyped<T>>(base, offset)->value;
}

template <int Space, class T, class Base>
[[gnu::always_inline]] inline void store_any(Base* base, std::ptrdiff_t offset, T value) noexcept {
  at<Space, Untyped<T>>(base, offset)->value = value;
}

}  // namespace weft::detail
