// What the hints of the C++ headers are made of, beyond those of <weft/jit.h>.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "weft/detail/spaces.hpp"
#include "weft/jit.h"

// The optimizer may need an unbox or a test that the interpreter never calls.
#ifdef WEFT_TRANSLATING
#define WEFT_DETAIL_PRIMITIVE(name) [[clang::annotate(name), gnu::used]]
#else
#define WEFT_DETAIL_PRIMITIVE(name)
#endif

namespace weft::detail {

using Word = std::uint64_t;

enum class Lateness : std::uint8_t { Safepoint, StackOverflow, Depth = WEFT_DETAIL_LATE_DEPTH };

/// Whether a program may run on with the condition true, so that it deserves a bridge.
constexpr bool may_last(Lateness lateness) { return lateness == Lateness::Depth; }

/// Returns the condition, which a trace tests only once for each kind of lateness.
[[gnu::always_inline]] inline bool notice_late([[maybe_unused]] Lateness lateness,
                                               bool condition) noexcept {
  return WEFT_DETAIL_HINT(weft_hint_late(static_cast<std::uint8_t>(lateness), condition),
                          condition);
}

/// The bytes stay as they are until `owner` is thawed. Only a quasi-immutable has `is_known`.
[[gnu::always_inline]] inline void freeze([[maybe_unused]] const void* owner,
                                          [[maybe_unused]] const void* begin,
                                          [[maybe_unused]] std::size_t bytes,
                                          [[maybe_unused]] bool* is_known = nullptr) noexcept {
  WEFT_DETAIL_HINT(weft_hint_freeze(owner, begin, bytes, is_known), );
}

/// The base of an Immutable. The last one at its address may have ended on another thread, or in an
/// arena that runs no destructors. Bases of distinct types can all share their owners' addresses.
template <class Owner>
struct ThawsWhenMade {
  [[gnu::always_inline]] constexpr ThawsWhenMade() noexcept {
    if (!std::is_constant_evaluated()) {
      weft_thaw(this);
    }
  }
  [[gnu::always_inline]] ThawsWhenMade(const ThawsWhenMade& /*other*/) noexcept : ThawsWhenMade() {}
  ThawsWhenMade& operator=(const ThawsWhenMade&) = default;
  ~ThawsWhenMade() = default;
};

/// What fits one register, and so can be a green or be promoted.
template <class T>
concept Scalar =
    sizeof(T) <= sizeof(Word) && std::has_single_bit(sizeof(T)) && std::is_trivially_copyable_v<T>;

template <class T>
using BitsOf = std::conditional_t<
    sizeof(T) == 1, std::uint8_t,
    std::conditional_t<sizeof(T) == 2, std::uint16_t,
                       std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>>>;

template <Scalar T>
[[gnu::always_inline]] inline Word to_word(T value) noexcept {
  return __builtin_bit_cast(BitsOf<T>, value);
}

template <Scalar T>
[[gnu::always_inline]] inline T from_word(Word word) noexcept {
  return __builtin_bit_cast(T, static_cast<BitsOf<T>>(word));
}

template <class T>
decltype(auto) arrow(const T& value) noexcept {
  if constexpr (std::is_pointer_v<T> || requires { value.operator->(); }) {
    return value;
  } else {
    return &value;
  }
}

template <class Function, class... Arguments>
WEFT_DETAIL_ANNOTATE("weft.look_inside")
decltype(auto) call_traced(Function function, Arguments&&... arguments) {
  return function(static_cast<Arguments&&>(arguments)...);
}

template <class Function, class... Arguments>
WEFT_DETAIL_ANNOTATE("weft.dont_look_inside")
decltype(auto) call_untraced(Function function, Arguments&&... arguments) {
  return function(static_cast<Arguments&&>(arguments)...);
}

template <class Action>
void repeat(std::size_t count, Action action) noexcept {
  for (std::size_t index = 0; index < count; ++index) {
    action(index);
  }
}

template <class Action>
WEFT_DETAIL_ANNOTATE("weft.unroll_safe")
void repeat_unrolled(std::size_t count, Action action) noexcept {
  for (std::size_t index = 0; index < count; ++index) {
    action(index);
  }
}

/// Calls `action` with 0, 1, 2... A trace unrolls that if `count` is a small constant.
template <class Action>
void for_each_index(std::size_t count, Action action) noexcept {
  constexpr std::size_t most_unrolled = 64;
  if (weft_is_constant(count) && count <= most_unrolled) {
    repeat_unrolled(count, action);
  } else {
    repeat(count, action);
  }
}

template <class Function, class... Arguments>
WEFT_DETAIL_ANNOTATE("weft.conditional")
void call_if(bool condition, Function function, Arguments... arguments) {
  if (condition) [[unlikely]] {
    function(arguments...);
  }
}

}  // namespace weft::detail
