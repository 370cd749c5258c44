// The hints that turn an interpreter into a JIT compiler.
//
// Write the interpreter as ordinary C++ and build it with weft_add_interpreter(). Weft watches it
// run a hot guest loop, records the C++ operations of one round (a trace), and compiles them.
// Whatever is constant in the trace folds away, so most hints say what is constant.
//
// Built without the translator, every hint vanishes and what is left is a plain interpreter.
//
// This header includes <weft/jit.h>. That has the marks for functions, such as WEFT_ELIDABLE, and
// the hints about memory that the author's own structs hold.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <utility>
#include <vector>

#include "weft/detail/exceptions.hpp"
#include "weft/detail/greens.hpp"
#include "weft/detail/markers.hpp"
#include "weft/jit.h"

namespace weft {

class Ref;

// ---- Drivers -----------------------------------------------------------------------------------

template <class Greens>
struct DriverOptions {
  /// Names a guest position in logs. Without it, the greens are printed field by field.
  std::string (*location)(const Greens&) = nullptr;
  /// True for a guest function that traces should call, never inline.
  bool (*never_inline)(const Greens&) = nullptr;
  /// This language's own thresholds, such as "threshold=200". The user's options win.
  const char* defaults = "";
};

/// Describes one kind of guest loop or function. Make it a constant at namespace scope.
///
/// `Greens` is a struct made with BOOST_HANA_DEFINE_STRUCT. Its fields, the greens, name a location
/// in the guest program and are constants in a trace. All other live variables, the reds, are found
/// by the translator.
template <class Greens>
class Driver : weft_driver {
  static_assert(boost::hana::Struct<Greens>::value,
                "define the greens' fields with BOOST_HANA_DEFINE_STRUCT");

 public:
  constexpr explicit Driver(const char* driver_name, DriverOptions<Greens> options = {})
      : weft_driver{driver_name, options.defaults, &location_of, &is_never_inlined},
        options_(options) {}

  /// Stands at the top of the dispatch loop, or at the entry of a guest function. Traces start and
  /// end here. The function that holds it is called a portal, and may be recursive.
  [[gnu::always_inline]] void jit_merge_point(const Greens& greens) const noexcept {
    detail::mark_merge_point(this, greens);
  }

  /// Marks a guest back edge: the next merge point counts toward a trace, or enters one. In a
  /// portal without this hint, every pass through the merge point counts.
  [[gnu::always_inline]] void can_enter_jit(const Greens& /*target*/) const noexcept {
    weft_can_enter_jit(this);
  }

  /// Marks a guest call that stays in this dispatch loop: the next merge point is the entry of a
  /// guest function, which a trace may inline. A portal that calls itself needs no such hint.
  [[gnu::always_inline]] void guest_call() const noexcept { weft_guest_call(this); }

  /// Marks the return from such a call. A guest's tail call is a return and then a call.
  [[gnu::always_inline]] void guest_return() const noexcept { weft_guest_return(this); }

 private:
  static int location_of(const weft_driver* driver, const detail::Word* words, char* text,
                         std::size_t size) {
    const auto print = static_cast<const Driver*>(driver)->options_.location;
    const auto greens = detail::greens_from_words<Greens>(words);
    const std::string description =
        print != nullptr ? print(greens) : detail::describe_fields(greens);
    description.copy(text, size);
    return static_cast<int>(description.size());
  }

  static int is_never_inlined(const weft_driver* driver, const detail::Word* words) {
    const auto test = static_cast<const Driver*>(driver)->options_.never_inline;
    return test != nullptr && test(detail::greens_from_words<Greens>(words));
  }

  DriverOptions<Greens> options_;
};

/// Says that the guest code in these bytes has died. The JIT forgets each location with a green
/// that points into them: its traces, its counts and its verdicts. So other code that gets the
/// address starts afresh. No result depends on this, and without it an idle location goes in some
/// seconds.
inline void forget_code(const void* begin, std::size_t bytes = 1) noexcept {
  weft_forget_code(begin, bytes);
}

// ---- Values ------------------------------------------------------------------------------------

/// Returns `value` as a constant of the trace, behind a guard. Each other value that turns up often
/// gets a trace of its own, so promote what seldom varies at one site: a class, a shape, a callee.
template <detail::Scalar T>
[[gnu::always_inline]] inline T promote(T value) noexcept {
  return detail::from_word<T>(WEFT_DETAIL_HINT(weft_hint_promote, )(detail::to_word(value)));
}

/// True in a trace in which `value` is a constant; false everywhere else.
template <detail::Scalar T>
[[gnu::always_inline]] inline bool is_constant(T value) noexcept {
  return weft_is_constant(detail::to_word(value));
}

/// Abandons the trace, and names this line in the log, unless `value` is a constant in it.
template <detail::Scalar T>
[[gnu::always_inline]] inline void assert_constant(T value) noexcept {
  weft_assert_constant(detail::to_word(value));
}

/// True in a trace, false in the interpreter. Both paths must give the guest the same result.
[[gnu::always_inline]] inline bool we_are_jitted() noexcept { return weft_we_are_jitted(); }

/// Tells the optimizer that `fact` holds. Compiled code does not check it.
[[gnu::always_inline]] inline void assume(bool fact) noexcept { weft_assume(fact); }

/// `depth >= limit`, for the depth of guest calls. Once a trace has found that false, it takes it
/// for false in the calls that it inlines, so the limit may be noticed up to 250 calls late.
[[gnu::always_inline]] inline bool is_too_deep(std::size_t depth, std::size_t limit) noexcept {
  return detail::notice_late(detail::Lateness::Depth, depth >= limit);
}

// ---- Calls -------------------------------------------------------------------------------------

/// Calls `function`. It is traced, loops and all, if `condition` holds, and otherwise stays a call.
template <class Function, class... Arguments>
[[gnu::always_inline]] inline decltype(auto) look_inside_iff(bool condition, Function function,
                                                             Arguments&&... arguments) {
  if (condition) {
    return detail::call_traced(function, std::forward<Arguments>(arguments)...);
  }
  return detail::call_untraced(function, std::forward<Arguments>(arguments)...);
}

/// `if (condition) function(arguments...)` for a rare case, such as growing a buffer. One trace
/// serves both paths, where a plain `if` would need a guard and a bridge.
template <class Function, class... Arguments>
[[gnu::always_inline]] inline void conditional_call(bool condition, Function function,
                                                    Arguments... arguments) {
  detail::call_if(condition, function, arguments...);
}

// ---- Data --------------------------------------------------------------------------------------
// Reads from these fold away, with no guard, where the object's address is a constant of the trace.
// Changing, moving or destroying one throws away the code that relied on it, even running code, so
// they need no rules of lifetime. Any code may do that, translated or not, on any thread.

/// A field that is set once. All the bytes of the T fold, but not what it points to.
template <class T>
class Immutable : detail::ThawsWhenMade<Immutable<T>> {
  static_assert(!std::is_same_v<T, Ref>, "objects move: use weft::QuasiImmutableRoot");

 public:
  Immutable() = default;
  Immutable(T value) : value_(std::move(value)) {}  // NOLINT(google-explicit-constructor)
  Immutable(const Immutable&) = default;
  Immutable(Immutable&& other) noexcept : value_(std::move(other.thawed())) {}
  Immutable& operator=(const Immutable& other) {
    thawed() = other.value_;
    return *this;
  }
  Immutable& operator=(Immutable&& other) noexcept {
    thawed() = std::move(other.thawed());
    return *this;
  }
  ~Immutable() { thawed(); }

  [[nodiscard, gnu::always_inline]] const T& get() const noexcept {
    detail::freeze(this, &value_, sizeof(T));
    return value_;
  }
  operator const T&() const noexcept { return get(); }  // NOLINT(google-explicit-constructor)

  /// Reaches through a pointer, smart or raw, and otherwise into the value.
  decltype(auto) operator->() const noexcept { return detail::arrow(get()); }

 private:
  template <class>
  friend class QuasiImmutable;

  T& thawed() noexcept {
    weft_thaw(this);
    return value_;
  }

  T value_{};
};

/// A field that seldom changes, such as a global that holds a function. One that is rewritten
/// again and again is read like an ordinary field, until it has come to rest.
template <class T>
class QuasiImmutable {
 public:
  QuasiImmutable() = default;
  QuasiImmutable(T value) : field_(std::move(value)) {}  // NOLINT(google-explicit-constructor)

  [[nodiscard, gnu::always_inline]] const T& get() const noexcept {
    detail::freeze(&field_, &field_.value_, sizeof(T), &is_known_);
    return field_.value_;
  }
  operator const T&() const noexcept { return get(); }  // NOLINT(google-explicit-constructor)
  decltype(auto) operator->() const noexcept { return detail::arrow(get()); }

  void set(T value) { field_.thawed() = std::move(value); }

 private:
  mutable bool is_known_ = false;
  Immutable<T> field_;
};

/// An array that is filled once, such as bytecode. Its size folds, and so does an element at a
/// constant index.
template <class T>
class ImmutableArray {
 public:
  ImmutableArray() = default;
  // NOLINTNEXTLINE(google-explicit-constructor)
  ImmutableArray(std::vector<T> elements) : elements_(std::move(elements)) {}
  ImmutableArray(std::initializer_list<T> elements) : elements_(std::vector<T>(elements)) {}

  [[nodiscard]] const T* data() const noexcept {
    const std::vector<T>& elements = elements_.get();
    detail::freeze(&elements_, elements.data(), elements.size() * sizeof(T));
    return elements.data();
  }
  [[nodiscard]] std::size_t size() const noexcept { return elements_->size(); }
  [[nodiscard]] bool empty() const noexcept { return size() == 0; }
  [[nodiscard]] const T* begin() const noexcept { return data(); }
  [[nodiscard]] const T* end() const noexcept { return data() + size(); }
  const T& operator[](std::size_t index) const noexcept { return data()[index]; }
  /// `*element`, for a pointer into this array, such as a program counter. A bare `*` folds only
  /// if some trace has been told of the array.
  const T& at_address(const T* element) const noexcept {
    static_cast<void>(data());
    return *element;
  }

 private:
  Immutable<std::vector<T>> elements_;
};

}  // namespace weft
