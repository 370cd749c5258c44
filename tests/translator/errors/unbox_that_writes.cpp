#include <weft/heap.hpp>

#include "driver.hpp"

int unboxings = 0;

WEFT_UNBOX("small") int unbox_small(weft::Ref box) noexcept {
  ++unboxings;  // error: is WEFT_UNBOX, but writes memory
  return static_cast<int>(box.bits() >> 3);
}

int run() {
  int sum = 0;
  for (int round = 0; round < 100; ++round) {
    driver.jit_merge_point({0});
    sum += unbox_small({});
  }
  return sum;
}
