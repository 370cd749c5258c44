#include <weft/heap.hpp>

#include "driver.hpp"

void step() { weft::safepoint(); }

weft::Ref run(weft::Ref held) {
  driver.jit_merge_point({0});
  step();  // error: 'step' may collect, and 'held', a weft::Ref from before it, is used at
  return held;
}
