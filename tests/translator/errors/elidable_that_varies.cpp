#include <cstdlib>

#include "driver.hpp"

WEFT_ELIDABLE int roll(int sides) {
  return std::rand() % sides;  // error: its result comes from a clock, an input or a random
}

int run() {
  int sum = 0;
  for (int round = 0; round < 100; ++round) {
    driver.jit_merge_point({0});
    sum += roll(6);
  }
  return sum;
}
