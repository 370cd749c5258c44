/* How <weft/runtime.h> reaches the run time: through one weak symbol, which is null in a program
 * without the JIT. So the same object file serves both builds. */
#ifndef WEFT_DETAIL_RUNTIME_FUNCTIONS_H
#define WEFT_DETAIL_RUNTIME_FUNCTIONS_H
/* NOLINTBEGIN(modernize-use-using,bugprone-macro-parentheses) */

#include "markers.h"

#ifdef __cplusplus
extern "C" {
#define WEFT_DETAIL_PLAIN_RUNTIME reinterpret_cast<weft_runtime*>(sizeof(void*))
#else
#define WEFT_DETAIL_PLAIN_RUNTIME (weft_runtime*)sizeof(void*)
#endif

/* A later release may add to the end of this, and of weft_statistics. */
typedef struct weft_detail_runtime_functions {
  weft_runtime* (*create)(const char* options, char* error, size_t size);
  weft_entry (*enter)(weft_runtime* runtime, char* error, size_t size);
  void (*leave)(weft_entry entry);
  void (*statistics)(const weft_runtime* runtime, weft_statistics* figures, size_t size);
  int (*destroy)(weft_runtime* runtime, char* error, size_t size);
} weft_detail_runtime_functions;

#ifdef WEFT_DETAIL_WEAK
WEFT_DETAIL_WEAK const weft_detail_runtime_functions* weft_detail_runtime(void)
    WEFT_DETAIL_NOEXCEPT;
#define WEFT_DETAIL_RUNTIME(call, plain) (weft_detail_runtime ? weft_detail_runtime()->call : plain)
#else
#define WEFT_DETAIL_RUNTIME(call, plain) \
  ((void)sizeof(((weft_detail_runtime_functions*)0)->call, 0), plain)
#endif

#ifdef __cplusplus
}
#endif

/* NOLINTEND(modernize-use-using,bugprone-macro-parentheses) */
#endif
