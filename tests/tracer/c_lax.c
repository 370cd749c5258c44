/* This file is compiled with -fno-strict-aliasing. */
#include <stdlib.h>
#include <weft/jit.h>

#include "c_programs.h"

struct left {
  int64_t number;
};
struct right {
  int32_t low, high;
};

static int64_t no_strict_aliasing_round(struct left* left, struct right* right, int64_t round) {
  left->number = -1;
  right->low = (int32_t)round;
  right->high = 0;
  return left->number;
}
SUM_OF_ROUNDS(no_strict_aliasing)
