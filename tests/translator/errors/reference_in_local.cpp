#include <weft/heap.hpp>

#include "driver.hpp"

[[gnu::noinline]] void fill(weft::Ref& place) { place = weft::nil(); }

weft::Ref run() {
  driver.jit_merge_point({0});
  weft::Ref held;
  fill(held);
  weft::scavenge();  // error: 'scavenge' may collect, and 'held', a weft::Ref from before it
  return held;
}
