#include "driver.h"

void run(int pc);

WEFT_COLLECTOR void collect(void) {  // error: is WEFT_COLLECTOR, but runs the interpreter in 'run'
  run(0);
}

void run(int pc) {
  for (; pc < 100; ++pc) {
    weft_jit_merge_point(&driver, pc);
    collect();
  }
}
