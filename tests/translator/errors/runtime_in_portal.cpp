#include <weft/runtime.hpp>

#include "driver.hpp"

int main() {
  const weft::Runtime runtime;  // error: a Runtime is made in a function with a jit_merge_point
  for (int pc = 0; pc < 9; ++pc) {
    driver.jit_merge_point({pc});
  }
}
