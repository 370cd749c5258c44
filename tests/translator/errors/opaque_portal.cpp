#include "driver.hpp"

WEFT_DONT_LOOK_INSIDE void run(int pc) {  // error: but is WEFT_DONT_LOOK_INSIDE
  driver.jit_merge_point({pc});
}
