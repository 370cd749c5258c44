#include "shared.h"

static const weft_driver driver = {"pieces", 0, 0, 0};

long sum_of_steps(long count) {
  long sum = 0;
  for (int green = 0; count > 0; --count) {
    weft_jit_merge_point(&driver, green);
    sum += STEP;
    weft_can_enter_jit(&driver);
  }
  return sum;
}
