// What the hints of <weft/jit.hpp> expand to. Under the translator each is a call of a function
// that nobody defines: the translator finds it by name and replaces it. Elsewhere it is nothing,
// but for a thaw.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <string>
#include <type_traits>

#include "weft/detail/spaces.hpp"

#ifdef WEFT_TRANSLATING
#define WEFT_DETAIL_ANNOTATE(name) [[clang::annotate(name)]]
// The optimizer may need an unbox or a test that the interpreter never calls.
#define WEFT_DETAIL_PRIMITIVE(name) [[clang::annotate(name), gnu::used]]
#define WEFT_DETAIL_MARKER(result, signature, plain_body) extern "C" result signature noexcept;
#else
#define WEFT_DETAIL_ANNOTATE(name)
#define WEFT_DETAIL_PRIMITIVE(name)
#define WEFT_DETAIL_MARKER(result, signature, plain_body) \
  [[gnu::always_inline]] inline result signature noexcept { plain_body; }
#endif

namespace weft::detail {

using Word = std::uint64_t;

/// A driver with its green type erased, as the run time sees it.
struct DriverInfo {
  const char* name;
  const char* defaults;
  std::string (*describe)(const DriverInfo&, const Word* greens);
  bool (*never_inline)(const DriverInfo&, const Word* greens);
};

enum class Lateness : std::uint8_t { Safepoint, StackOverflow, Depth };

/// Whether a program may run on with the condition true, so that it deserves a bridge.
constexpr bool may_last(Lateness lateness) { return lateness == Lateness::Depth; }

/// Code outside of SOURCES may be part of a program with a JIT too. In any other, this is null.
extern "C" [[gnu::weak, gnu::visibility("default")]] void weft_thaw_untranslated(
    const void* owner) noexcept;
/// Null in a program without a JIT, too.
extern "C" [[gnu::weak, gnu::visibility("default")]] void weft_forget_code(
    const void* begin, std::size_t bytes) noexcept;

// NOLINTBEGIN(readability-named-parameter)
WEFT_DETAIL_MARKER(void, weft_hint_can_enter_jit(const DriverInfo*), )
WEFT_DETAIL_MARKER(Word, weft_hint_promote(Word value), return value)
WEFT_DETAIL_MARKER(bool, weft_hint_is_constant(Word), return false)
WEFT_DETAIL_MARKER(void, weft_hint_assert_constant(Word), )
WEFT_DETAIL_MARKER(bool, weft_hint_we_are_jitted(), return false)
WEFT_DETAIL_MARKER(void, weft_hint_assume(bool), )
// (owner, begin, size, is_known): those bytes stay as they are until their owner is thawed. Only a
// quasi-immutable has `is_known`. The JIT sets it, to tell this owner from the next at its address.
WEFT_DETAIL_MARKER(void, weft_hint_freeze(const void*, const void*, std::size_t, bool*), )
WEFT_DETAIL_MARKER(void, weft_hint_thaw(const void* owner),
                   if (&weft_thaw_untranslated != nullptr) weft_thaw_untranslated(owner))
// (kind, condition): the condition, which may be noticed late. A trace tests only the first of each
// kind.
WEFT_DETAIL_MARKER(bool, weft_hint_late(Lateness, bool condition), return condition)
// NOLINTEND(readability-named-parameter)

#ifdef WEFT_TRANSLATING
extern "C" void weft_hint_merge_point(const DriverInfo* driver, ...) noexcept;
#else
template <class... Words>
[[gnu::always_inline]] inline void weft_hint_merge_point(const DriverInfo* /*driver*/,
                                                         Words... /*greens*/) noexcept {}
#endif

/// The base of an Immutable. The last one at its address may have ended on another thread, or in an
/// arena that runs no destructors. Bases of distinct types can all share their owners' addresses.
template <class Owner>
struct ThawsWhenMade {
  [[gnu::always_inline]] constexpr ThawsWhenMade() noexcept {
    if (!std::is_constant_evaluated()) {
      weft_hint_thaw(this);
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
  if (weft_hint_is_constant(count) && count <= most_unrolled) {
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
