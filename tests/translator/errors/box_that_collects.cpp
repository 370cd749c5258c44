#include <weft/heap.hpp>

#include "driver.hpp"

WEFT_BOX("small") weft::Ref box_small(int number) noexcept {
  weft::scavenge();  // error: is WEFT_BOX, but may collect
  return weft::box_integer(number);
}

int run() {
  int sum = 0;
  for (int round = 0; round < 100; ++round) {
    driver.jit_merge_point({0});
    sum += static_cast<int>(box_small(round).tag());
  }
  return sum;
}
