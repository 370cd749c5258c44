#include <stdio.h>

#include "shared.h"

volatile long ballast;

int main(void) {
  BALLAST
  printf("%ld %ld %ld %ld\n", sum_of_steps(100000), small(), large(), oddities());
  return 0;
}
