#include <weft/heap.hpp>

#include "driver.hpp"

int allocations = 0;

WEFT_ALLOCATOR weft::Ref make(std::uint64_t header, std::size_t words) noexcept {
  ++allocations;  // error: is WEFT_ALLOCATOR, but writes what a trace reads at
  return weft::detail::allocate_small(header, words);
}

int run() {
  int sum = 0;
  for (int round = 0; round < 100; ++round) {
    driver.jit_merge_point({0});
    make(0, 2);
    sum += allocations;
  }
  return sum;
}
