#include <csetjmp>

#include "driver.hpp"

std::jmp_buf handler;

int run() {
  driver.jit_merge_point({0});
  return setjmp(handler);  // error: cannot use setjmp
}
