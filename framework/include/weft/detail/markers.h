/* What the hints expand to, in C and in C++. Under the translator each is a call of a function that
 * nobody defines: the translator finds it by name and replaces it. */
#ifndef WEFT_DETAIL_MARKERS_H
#define WEFT_DETAIL_MARKERS_H
/* NOLINTBEGIN(modernize-use-using,bugprone-macro-parentheses) */

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define WEFT_DETAIL_BOOL bool
#define WEFT_DETAIL_NOEXCEPT noexcept
extern "C" {
#else
#define WEFT_DETAIL_BOOL _Bool
#define WEFT_DETAIL_NOEXCEPT
#endif

/* Describes one kind of guest loop or function. Only `name` is needed. Both functions get the
 * greens in the order of the merge point, each zero-extended to a word. */
typedef struct weft_driver {
  const char* name;
  /* This language's own thresholds, such as "threshold=200". The user's options win. */
  const char* defaults;
  /* Names a guest position in logs. It writes and returns as snprintf does. */
  int (*location)(const struct weft_driver* driver, const uint64_t* greens, char* text,
                  size_t size);
  /* Is not zero for the entry of a guest function that traces should never inline. */
  int (*never_inline)(const struct weft_driver* driver, const uint64_t* greens);
} weft_driver;

/* Code that is not translated may be part of a program with a JIT too. In any other program, these
 * two functions are null. */
#if defined(__GNUC__) && defined(__ELF__)
#define WEFT_DETAIL_WEAK __attribute__((weak, visibility("default")))
WEFT_DETAIL_WEAK void weft_thaw_untranslated(const void* owner) WEFT_DETAIL_NOEXCEPT;
WEFT_DETAIL_WEAK void weft_forget_code(const void* begin, size_t bytes) WEFT_DETAIL_NOEXCEPT;
#define WEFT_DETAIL_IF_LINKED(function, arguments) ((function) ? (function)arguments : (void)0)
#else
#define WEFT_DETAIL_IF_LINKED(function, arguments) ((void)0)
#endif

#define WEFT_DETAIL_LATE_DEPTH 2

#ifdef WEFT_TRANSLATING

#define WEFT_DETAIL_HINT(translated, plain) translated
#ifdef __cplusplus
#define WEFT_DETAIL_ANNOTATE(name) [[clang::annotate(name)]]
#else
#define WEFT_DETAIL_ANNOTATE(name) __attribute__((annotate(name)))
#endif

/* Passes the bits of a value of any type through a marker that takes and returns a word. Its
 * locals are numbered, so that those of a hint within it do not shadow them. */
#define WEFT_DETAIL_THROUGH(marker, value) WEFT_DETAIL_NUMBERED(marker, value, __COUNTER__)
#define WEFT_DETAIL_NUMBERED(marker, value, number) WEFT_DETAIL_NAMED(marker, value, number)
#define WEFT_DETAIL_NAMED(marker, value, n)                                             \
  __extension__({                                                                       \
    __auto_type weft_value##n = (value);                                                \
    uint64_t weft_word##n = 0;                                                          \
    _Static_assert(sizeof(__typeof__(weft_value##n)) <= 8, "it must fit a register");   \
    __builtin_memcpy(&weft_word##n, &weft_value##n, sizeof(__typeof__(weft_value##n))); \
    weft_word##n = marker(weft_word##n);                                                \
    __builtin_memcpy(&weft_value##n, &weft_word##n, sizeof(__typeof__(weft_value##n))); \
    weft_value##n;                                                                      \
  })

void weft_hint_merge_point(const weft_driver*, ...) WEFT_DETAIL_NOEXCEPT;
void weft_hint_can_enter_jit(const weft_driver*) WEFT_DETAIL_NOEXCEPT;
void weft_hint_guest_call(const weft_driver*) WEFT_DETAIL_NOEXCEPT;
void weft_hint_guest_return(const weft_driver*) WEFT_DETAIL_NOEXCEPT;
uint64_t weft_hint_promote(uint64_t) WEFT_DETAIL_NOEXCEPT;
WEFT_DETAIL_BOOL weft_hint_is_constant(uint64_t) WEFT_DETAIL_NOEXCEPT;
void weft_hint_assert_constant(uint64_t) WEFT_DETAIL_NOEXCEPT;
WEFT_DETAIL_BOOL weft_hint_we_are_jitted(void) WEFT_DETAIL_NOEXCEPT;
void weft_hint_assume(WEFT_DETAIL_BOOL) WEFT_DETAIL_NOEXCEPT;
void weft_hint_nested(const void* caller, const void* callee) WEFT_DETAIL_NOEXCEPT;
void weft_hint_guest_stack(const void* owner,
                           int (*contains)(const void*, const void*)) WEFT_DETAIL_NOEXCEPT;
uint64_t weft_hint_stack_or_heap(uint64_t) WEFT_DETAIL_NOEXCEPT;
/* The bytes of an Immutable stay as they are until their owner is thawed. Only a quasi-immutable
 * has `is_known`. The JIT sets it, to tell this owner from the next at its address. */
void weft_hint_freeze(const void* owner, const void* begin, size_t bytes,
                      WEFT_DETAIL_BOOL* is_known) WEFT_DETAIL_NOEXCEPT;
/* The same for bytes in the author's own structs, whose owner need not be a constant. */
void weft_hint_freeze_bytes(const void* owner, const void* begin, size_t bytes,
                            WEFT_DETAIL_BOOL is_quasi) WEFT_DETAIL_NOEXCEPT;
void weft_hint_thaw(const void* owner) WEFT_DETAIL_NOEXCEPT;
/* Returns the condition, which may be noticed late. A trace tests only the first of each kind. */
WEFT_DETAIL_BOOL weft_hint_late(uint8_t kind, WEFT_DETAIL_BOOL condition) WEFT_DETAIL_NOEXCEPT;

#else

#define WEFT_DETAIL_HINT(translated, plain) plain
#define WEFT_DETAIL_ANNOTATE(name)
#define WEFT_DETAIL_THROUGH(marker, value) (value)

#endif

#define WEFT_DETAIL_FREEZE(owner, begin, bytes, is_quasi)                 \
  WEFT_DETAIL_HINT(weft_hint_freeze_bytes(owner, begin, bytes, is_quasi), \
                   ((void)(owner), (void)(begin), (void)(bytes)))

#ifdef __cplusplus
}
#endif

/* NOLINTEND(modernize-use-using,bugprone-macro-parentheses) */
#endif
