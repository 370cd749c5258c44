#include "driver.hpp"

constexpr weft::Driver<Position> other{"other"};

void run() {
  for (int pc = 0; pc < 9; ++pc) {
    driver.jit_merge_point({pc});
    other.can_enter_jit({pc});  // error: has no jit_merge_point of its driver
  }
}
