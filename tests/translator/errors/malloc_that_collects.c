#include "driver.h"

int collections;

WEFT_COLLECTOR void collect(void) { ++collections; }

WEFT_MALLOC void* make(size_t bytes) {  // error: is WEFT_MALLOC, but collects or thaws in 'collect'
  collect();
  return __builtin_malloc(bytes);
}

void run(int pc) {
  for (;; ++pc) {
    weft_jit_merge_point(&driver, pc);
    make(8);
  }
}
