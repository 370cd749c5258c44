#include "driver.hpp"

void run(const weft::Driver<Position>& chosen, int pc) {
  chosen.jit_merge_point({pc});  // error: is not a constant
}
