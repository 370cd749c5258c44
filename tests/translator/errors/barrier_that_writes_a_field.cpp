#include <weft/heap.hpp>

#include "driver.hpp"

struct Machine {
  int stores;
};
Machine* machine;

WEFT_WRITE_BARRIER void note(weft::Ref /*holder*/, weft::Ref /*value*/) noexcept {
  ++machine->stores;  // error: is WEFT_WRITE_BARRIER, but writes what a trace reads at
}

int run() {
  int sum = 0;
  for (int round = 0; round < 100; ++round) {
    driver.jit_merge_point({0});
    note({}, {});
    sum += machine->stores;
  }
  return sum;
}
