/* The hints that give an interpreter in C a JIT compiler. C99 or later, or C++.
 *
 * Build the interpreter with weft-cc or weft_add_interpreter(). Weft watches it run a hot guest
 * loop, records the C operations of one round (a trace), and compiles them. Whatever is constant in
 * the trace folds away, so most hints say what is constant.
 *
 * Under any other compiler the hints vanish, and this header needs only the C library. A hint
 * evaluates its arguments in both builds, so give it none with an effect.
 */
#ifndef WEFT_JIT_H
#define WEFT_JIT_H

#include "detail/markers.h"

/* ---- Drivers -------------------------------------------------------------------------------- */

/* Stands at the top of the dispatch loop. Traces start and end here, and the function that holds it
 * is called a portal. `driver` points to a `static const weft_driver`. The other arguments, the
 * greens, are pointers or numbers that name a location in the guest program, and are constants in a
 * trace. All other live variables, the reds, are found by the translator. */
#define weft_jit_merge_point(driver, ...) \
  WEFT_DETAIL_HINT(weft_hint_merge_point(driver, __VA_ARGS__), (void)(driver))

/* Each of these three says what leads to the next merge point. Put it in the portal, or in a helper
 * that the portal calls directly. */

/* A guest back edge: the merge point counts toward a trace of its loop, or enters one. */
#define weft_can_enter_jit(driver) WEFT_DETAIL_HINT(weft_hint_can_enter_jit(driver), (void)(driver))

/* A guest call that stays in this dispatch loop: the merge point is the entry of a guest function,
 * which a trace may inline. No result depends on calls and returns being in balance. */
#define weft_guest_call(driver) WEFT_DETAIL_HINT(weft_hint_guest_call(driver), (void)(driver))

/* The return from such a call: the merge point is back in the caller. A guest's tail call is a
 * return and then a call. */
#define weft_guest_return(driver) WEFT_DETAIL_HINT(weft_hint_guest_return(driver), (void)(driver))

/* Says that the guest code in these bytes has died. The JIT forgets each location with a green that
 * points into them, so other code that gets the address starts afresh. No result depends on it. */
#define weft_forget_code(begin, bytes) WEFT_DETAIL_IF_LINKED(weft_forget_code, (begin, bytes))

/* ---- Values --------------------------------------------------------------------------------- */

/* Returns the pointer or number as a constant of the trace, behind a guard. Each other value that
 * turns up often gets a trace of its own, so promote what seldom varies at one site. */
#define weft_promote(value) WEFT_DETAIL_THROUGH(weft_hint_promote, value)

/* True in a trace in which the pointer or integer is a constant; false everywhere else. */
#define weft_is_constant(value) \
  WEFT_DETAIL_HINT(weft_hint_is_constant((uint64_t)(value)), ((void)(value), 0))

/* Abandons the trace, and names this line in the log, unless the pointer or integer is constant. */
#define weft_assert_constant(value) \
  WEFT_DETAIL_HINT(weft_hint_assert_constant((uint64_t)(value)), (void)(value))

/* True in a trace, false in the interpreter. Both paths must give the guest the same result. */
#define weft_we_are_jitted() WEFT_DETAIL_HINT(weft_hint_we_are_jitted(), 0)

/* Tells the optimizer that `fact` holds. After `weft_assume(vm->frame == frame)`, a trace takes
 * `frame` for that field. Only the option `check` tests it. */
#define weft_assume(fact) WEFT_DETAIL_HINT(weft_hint_assume(fact), (void)(fact))

/* `depth >= limit`, for the depth of guest calls. Once a trace has found that false, it takes it
 * for false in the calls that it inlines, so the limit may be noticed up to 250 calls late. */
#define weft_is_too_deep(depth, limit) \
  WEFT_DETAIL_HINT(weft_hint_late(WEFT_DETAIL_LATE_DEPTH, (depth) >= (limit)), ((depth) >= (limit)))

/* ---- Memory that does not change ------------------------------------------------------------ */

/* Says that these bytes stay as they are until `weft_thaw(owner)`. A read of them at an address
 * that is a constant of the trace then folds away. Put it before the read; it costs the interpreter
 * nothing. `owner` is any address that stands for the bytes, and they have only that one. */
#define weft_freeze(owner, begin, bytes) WEFT_DETAIL_FREEZE(owner, begin, bytes, 0)

/* The same, for bytes that do change now and then, such as a global that holds a function. If they
 * are thawed again and again, traces read them like any others until they have come to rest. */
#define weft_quasi_freeze(owner, begin, bytes) WEFT_DETAIL_FREEZE(owner, begin, bytes, 1)

/* Call it before the frozen bytes of `owner` are changed or freed. It throws away the code that has
 * folded them, even running code. If there is none, it costs a test of one byte. Any code may call
 * it, translated or not, on any thread. */
#define weft_thaw(owner) \
  WEFT_DETAIL_HINT(weft_hint_thaw(owner), WEFT_DETAIL_IF_LINKED(weft_thaw_untranslated, (owner)))

/* ---- The guest's stack ---------------------------------------------------------------------- */

/* Lets traces keep the guest's stack in registers. Put it right after the merge point. `contains`
 * is a function `int (const void* owner, const void* address)` that says whether the address lies
 * in the stack of `owner`, and changes nothing.
 *
 * It promises that an access which was outside the stack when it was traced is outside whenever the
 * interpreter takes that same path, and likewise for one inside. That holds for the pointers of
 * most VMs, with one kind of exception, for which there is the next hint. */
#define weft_guest_stack(owner, contains) \
  WEFT_DETAIL_HINT(weft_hint_guest_stack(owner, contains), ((void)(owner), (void)(contains)))

/* Returns a pointer that may lead into the guest's stack at one time and elsewhere at another, such
 * as that of an upvalue. Use it on each load of that pointer, after the merge point. */
#define weft_stack_or_heap(pointer) WEFT_DETAIL_THROUGH(weft_hint_stack_or_heap, pointer)

/* Says that `callee` points to the record of a new activation, and so to none of those that wait
 * for it, of which `caller` is the innermost. A trace then keeps what it knows of their fields. */
#define weft_assume_nested(caller, callee) \
  WEFT_DETAIL_HINT(weft_hint_nested(caller, callee), ((void)(caller), (void)(callee)))

/* ---- Functions ------------------------------------------------------------------------------ */
/* These marks stand before a function's definition. The recorder follows every call, indirect ones
 * too, into the interpreter's sources. A function that has a loop stays a call. */

/* The same arguments always give the same result; the function may fill a cache. A call on
 * constants folds to its result. Pointers count by their address. */
#define WEFT_ELIDABLE WEFT_DETAIL_ANNOTATE("weft.elidable")

/* Stays a call. */
#define WEFT_DONT_LOOK_INSIDE WEFT_DETAIL_ANNOTATE("weft.dont_look_inside")

/* Is traced although it has a loop. Use it where the rounds are few, or constant in a trace. */
#define WEFT_UNROLL_SAFE WEFT_DETAIL_ANNOTATE("weft.unroll_safe")

/* Returns nothing, and does nothing unless its first argument, a bool, is true, which is rare. One
 * trace serves both cases, where a plain `if` would need a guard and a bridge. */
#define WEFT_CONDITIONAL WEFT_DETAIL_ANNOTATE("weft.conditional")

/* Returns fresh memory, of as many bytes as its last argument says. It never fails and never
 * collects. A trace does without that memory until its address escapes, and calls the function only
 * then. So all else that it does must be bookkeeping, such as linking the memory into a list.
 * An object that is never made is never swept, so use it only for those that own nothing else. */
#define WEFT_MALLOC WEFT_DETAIL_ANNOTATE("weft.malloc")

/* Collects garbage, or may. It stays a call. It runs no guest code, and neither moves the guest's
 * stack nor changes its live slots. So a trace forgets only the fields that it is seen to write. */
#define WEFT_COLLECTOR WEFT_DETAIL_ANNOTATE("weft.collector")

#endif
