#include "driver.h"

WEFT_MALLOC void* make(int bytes) {  // error: has the wrong type for WEFT_MALLOC
  return __builtin_malloc(bytes);
}
