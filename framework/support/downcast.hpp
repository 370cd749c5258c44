// A cast from a base to the class that is known to derive from it, checked where asserts are on.
#pragma once

#include <cassert>
#include <type_traits>

namespace weft::support {

/// `Derived::is_class_of(base)` says whether the cast is right.
template <class Derived, class Base>
[[gnu::always_inline]] inline auto& downcast(Base& base) {
  assert(Derived::is_class_of(base));
  return static_cast<std::conditional_t<std::is_const_v<Base>, const Derived, Derived>&>(base);
}

}  // namespace weft::support
