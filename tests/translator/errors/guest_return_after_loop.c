#include "driver.h"

void run(int pc) {
  for (; pc != 0; --pc) {
    weft_jit_merge_point(&driver, pc);
  }
  weft_guest_return(&driver);  // error: no jit_merge_point follows this guest_return
}
