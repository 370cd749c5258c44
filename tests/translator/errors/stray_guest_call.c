#include "driver.h"

void call(void) {
  weft_guest_call(&driver);  // error: guest_call has no jit_merge_point of its driver
}
