#include "driver.hpp"

void jump(int pc) {
  driver.can_enter_jit({pc});  // error: has no jit_merge_point of its driver
}
