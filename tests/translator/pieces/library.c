#include "shared.h"

long small(void) { return 10; }

long large(void) {
  MUCH_BALLAST
  return doubled(100) + SCALE + ballast;
}

/* Its name is also that of a function in oddities.c. */
__attribute__((noinline)) static long twin(void) { return ballast + 1; }
long (*first_twin)(void) = twin;

__attribute__((weak)) long optional(void) { return 7; }
