#include "vm.h"

#include <weft/jit.h>

static const weft_driver driver = {"counter", NULL, NULL, NULL};

long vm_run(long rounds) {
  long sum = 0;
  for (; rounds > 0; --rounds) {
    weft_jit_merge_point(&driver, 0);
    sum = next(sum);
  }
  return sum;
}
