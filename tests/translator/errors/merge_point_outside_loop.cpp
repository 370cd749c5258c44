#include "driver.hpp"

void run(int pc) {
  driver.jit_merge_point({pc});
  while (++pc < 9) {
    driver.can_enter_jit({pc});  // error: no jit_merge_point follows
  }
}
