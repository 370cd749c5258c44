// Immediates for nil, true and false. Each has a class index of its own, so a guard on that index
// is one comparison, and none needs a root or a write barrier.
#pragma once

#include "weft/object.hpp"

namespace weft {

// These are three of the tags that numbers and characters leave free.
inline constexpr ClassIndex nil_class = 3;
inline constexpr ClassIndex true_class = 5;
inline constexpr ClassIndex false_class = 6;

/// Pass it to set_nil(), so that new slots hold it too.
WEFT_SINGLETON inline Ref the_nil() noexcept { return Ref::from_bits(nil_class); }
WEFT_SINGLETON inline Ref the_false() noexcept { return Ref::from_bits(false_class); }
WEFT_SINGLETON inline Ref the_true() noexcept { return Ref::from_bits(true_class); }

inline Ref box_boolean(bool truth) noexcept {
  return Ref::from_bits(truth ? true_class : false_class);
}

inline bool is_boolean(Ref value) noexcept { return value == the_true() || value == the_false(); }

}  // namespace weft
