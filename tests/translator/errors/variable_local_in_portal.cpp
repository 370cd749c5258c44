#include "driver.hpp"

void use(char* buffer);

void run(int size) {
  driver.jit_merge_point({0});
  char buffer[size];  // error: a local of variable size
  use(buffer);
}
