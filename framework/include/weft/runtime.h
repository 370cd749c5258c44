/* The JIT of one VM, as an object. C99 or later, or C++.
 *
 * An interpreter needs this header only to take options, to read figures, or to keep a VM's code
 * when the VM moves to another thread. A thread that is in no runtime gets one that obeys WEFT_JIT.
 *
 *   weft_entry entry = weft_runtime_enter(vm->jit, NULL, 0);
 *   interpret(vm);
 *   weft_runtime_leave(entry);
 *
 * In a program without the JIT these functions succeed and do nothing, and need no library.
 *
 * A function that fails writes the reason to `error`, as snprintf does. With a `size` of zero,
 * `error` may be null.
 */
#ifndef WEFT_RUNTIME_H
#define WEFT_RUNTIME_H
/* NOLINTBEGIN(modernize-use-using) */

#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* The counters, traces and machine code of one VM. */
typedef struct weft_runtime weft_runtime;

/* Stands for one stay of a thread in a runtime. */
typedef uint64_t weft_entry;

/* As weft::Statistics in <weft/runtime.hpp>, except that `aborts` is the sum for all reasons. */
typedef struct weft_statistics {
  uint64_t traces, bridges, tier1_units, tier2_units, entries, exits;
  uint64_t invalidations, evictions, freed_units, aborts;
  double tracing_seconds, tier1_seconds, tier2_seconds, held_back_seconds;
  int backend_loaded;
  uint64_t tracelets;
} weft_statistics;

#include "detail/runtime_functions.h"

/* Makes a runtime that no thread is in. It takes options from the environment variable WEFT_JIT,
 * then from `options`, which win, and may be null. Returns null for a bad option. */
static inline weft_runtime* weft_runtime_create(const char* options, char* error, size_t size) {
  return WEFT_DETAIL_RUNTIME(create(options, error, size), WEFT_DETAIL_PLAIN_RUNTIME);
}

/* The runtime serves this thread until the entry is left. Entries nest, also those of one runtime.
 * Returns zero if another thread is in the runtime. */
static inline weft_entry weft_runtime_enter(weft_runtime* runtime, char* error, size_t size) {
  return WEFT_DETAIL_RUNTIME(enter(runtime, error, size), 1);
}

/* Ends this entry, and all later ones of this thread, such as those that a longjmp has passed.
 * The runtime that served before it serves again. An entry that has ended already is ignored. */
static inline void weft_runtime_leave(weft_entry entry) {
  WEFT_DETAIL_RUNTIME(leave(entry), (void)0);
}

/* What the runtime has done so far. No other thread may be in it. */
static inline weft_statistics weft_runtime_statistics(const weft_runtime* runtime) {
  weft_statistics figures;
  memset(&figures, 0, sizeof figures);
  WEFT_DETAIL_RUNTIME(statistics(runtime, &figures, sizeof figures), (void)0);
  return figures;
}

/* Ends this thread's entries of the runtime, and frees its code, so call it outside of any portal
 * that the runtime has served. Null is ignored. Returns zero, and does nothing, if another thread
 * is in the runtime. */
static inline int weft_runtime_destroy(weft_runtime* runtime, char* error, size_t size) {
  return WEFT_DETAIL_RUNTIME(destroy(runtime, error, size), 1);
}

/* NOLINTEND(modernize-use-using) */
#endif
