#include <weft/heap.hpp>

#include "driver.hpp"

void step() { weft::safepoint(); }

weft::Ref run(weft::Ref held) {
  driver.jit_merge_point({0});
  step();  // error: may collect, and a weft::Ref from before it is used at
  return held;
}
