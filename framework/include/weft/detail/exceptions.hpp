// What jitcodes call in place of the C++ library's functions for exceptions, so that a `throw`
// which is caught in translated code unwinds no stack, and is ordinary control flow in a trace.
//
// These do to the library's own records just what its functions would, so native code can take over
// at any point. But they are traced: the exception stays virtual, and the stores that make it the
// thread's current one are delayed, and mostly cancel. Each leaves an unusual case to the library.
#pragma once

#if defined(WEFT_TRANSLATING) && defined(__cpp_exceptions)

#include <cxxabi.h>
#include <unwind.h>

#include <cstddef>
#include <cstdint>
#include <exception>

#include "weft/detail/catching.hpp"
#include "weft/detail/spaces.hpp"
#include "weft/jit.h"

namespace weft::detail {

/// The header that libstdc++ puts before a thrown object, after the Itanium C++ ABI.
struct ExceptionHeader {
  int owners;
  alignas(_Unwind_Exception) const std::type_info* type;
  void (*destructor)(void*);
  void (*unexpected_handler)();
  void (*terminate_handler)();
  std::byte* next_caught;
  int handlers;  ///< Those that it is in. It is negative while it is thrown again.
  int selector;
  void* for_personality[3];
  void* adjusted;  ///< The object, as the handler's type.
  alignas(_Unwind_Exception) std::uint64_t exception_class;
  void* for_unwinder[3];
};

/// A view of that header. Its fields count as shared, since any call may change them.
class Exception {
 public:
  static Exception of_object(void* object) noexcept { return {object, sizeof(ExceptionHeader)}; }
  static Exception in_flight(void* unwinding) noexcept { return {unwinding, unwinding_offset}; }
  static Exception in_list(void* entry) noexcept { return {entry, entry_offset}; }

  [[nodiscard]] std::byte* object() const noexcept { return start_ + sizeof(ExceptionHeader); }
  [[nodiscard]] std::byte* entry() const noexcept { return start_ + entry_offset; }

  /// False for one of another language, and for one that `std::rethrow_exception` has thrown.
  [[nodiscard]] bool is_ordinary() const noexcept {
    return header().exception_class == ordinary_class;
  }
  [[nodiscard]] In<space::shared, ExceptionHeader>& header() const noexcept {
    return *at<space::shared, ExceptionHeader>(start_, 0);
  }

  /// In jitcodes, this hands the exception to the caller as a value.
  [[noreturn, gnu::always_inline]] void raise() const {
    _Unwind_Resume_or_Rethrow(reinterpret_cast<_Unwind_Exception*>(start_ + unwinding_offset));
    abi::__cxa_begin_catch(start_ + unwinding_offset);  // Nobody catches it.
    std::terminate();
  }

  static constexpr std::uint64_t ordinary_class = 0x474E5543432B2B00;  // "GNUCC++\0"

 private:
  static constexpr std::size_t entry_offset = offsetof(ExceptionHeader, type);
  static constexpr std::size_t unwinding_offset = offsetof(ExceptionHeader, exception_class);

  Exception(void* inside, std::size_t offset) : start_(static_cast<std::byte*>(inside) - offset) {}

  std::byte* start_;
};

/// The library's `__cxa_eh_globals`.
struct ThreadsExceptions {
  std::byte* caught;  ///< The head of a list, innermost first.
  unsigned uncaught;
};

inline In<space::exceptions, ThreadsExceptions>& threads_exceptions() noexcept {
  return *at<space::exceptions, ThreadsExceptions>(abi::__cxa_get_globals(), 0);
}

#define WEFT_DETAIL_STAND_IN(name) [[clang::annotate("weft.stands_in_for:" name), gnu::used]]

WEFT_DETAIL_STAND_IN("__cxa_allocate_exception")
WEFT_MALLOC inline void* allocate_exception(std::size_t bytes) noexcept {
  void* object = abi::__cxa_allocate_exception(bytes);
  abi::__cxa_init_primary_exception(object, nullptr, nullptr);
  return object;
}

WEFT_DETAIL_STAND_IN("__cxa_free_exception")
[[clang::annotate("weft.delete")]] inline void free_exception(void* object) noexcept {
  abi::__cxa_free_exception(object);
}

/// It sets every field that the others read, even to what it is already, or that read would make
/// the exception real.
WEFT_DETAIL_STAND_IN("__cxa_throw")
[[noreturn]] inline void throw_exception(void* object, const std::type_info* type,
                                         void (*destructor)(void*)) {
  const Exception exception = Exception::of_object(object);
  auto& header = exception.header();
  header.owners = 1;
  header.type = type;
  header.destructor = destructor;
  header.handlers = 0;
  header.adjusted = object;
  header.exception_class = Exception::ordinary_class;
  ++threads_exceptions().uncaught;
  exception.raise();
}

WEFT_DETAIL_STAND_IN("__cxa_rethrow")
[[noreturn]] inline void rethrow_exception() {
  std::byte* const caught = threads_exceptions().caught;
  if (caught == nullptr || !Exception::in_list(caught).is_ordinary()) {
    abi::__cxa_rethrow();
  }
  const Exception exception = Exception::in_list(caught);
  exception.header().handlers = -exception.header().handlers;
  ++threads_exceptions().uncaught;
  exception.raise();
}

/// Returns a `Catches`, and readies the exception for a handler that does catch it.
WEFT_DETAIL_STAND_IN("the personality")
inline int match_exception(void* unwinding, const std::type_info* handler) noexcept {
  const Exception exception = Exception::in_flight(unwinding);
  if (!exception.is_ordinary()) {
    return CatchesPerhaps;
  }
  const std::type_info* thrown = exception.header().type;
  const std::ptrdiff_t offset = weft_catch_offset(weft_promote(thrown), handler);
  if (offset < 0) {
    return static_cast<int>(offset);
  }
  exception.header().adjusted = exception.object() + offset;
  return CatchesSurely;
}

WEFT_DETAIL_STAND_IN("__cxa_begin_catch")
inline void* begin_catch(void* unwinding) noexcept {
  const Exception exception = Exception::in_flight(unwinding);
  auto& header = exception.header();
  if (!exception.is_ordinary() || header.handlers != 0) {
    return abi::__cxa_begin_catch(unwinding);
  }
  auto& thread = threads_exceptions();
  header.handlers = 1;
  header.next_caught = thread.caught;
  thread.caught = exception.entry();
  --thread.uncaught;
  return header.adjusted;
}

WEFT_DETAIL_STAND_IN("__cxa_get_exception_ptr")
inline void* adjusted_exception(void* unwinding) noexcept {
  return Exception::in_flight(unwinding).header().adjusted;
}

WEFT_DETAIL_STAND_IN("__cxa_end_catch")
inline void end_catch() {
  auto& thread = threads_exceptions();
  std::byte* const caught = thread.caught;
  if (caught == nullptr || !Exception::in_list(caught).is_ordinary()) {
    abi::__cxa_end_catch();
    return;
  }
  const Exception exception = Exception::in_list(caught);
  auto& header = exception.header();
  if (header.handlers == -1) {
    header.handlers = 0;
    thread.caught = header.next_caught;
  } else if (header.handlers == 1 && header.owners == 1) {
    thread.caught = header.next_caught;
    if (void (*const destructor)(void*) = header.destructor) {
      destructor(exception.object());
    }
    free_exception(exception.object());
  } else {
    abi::__cxa_end_catch();
  }
}

#undef WEFT_DETAIL_STAND_IN

}  // namespace weft::detail

#endif
