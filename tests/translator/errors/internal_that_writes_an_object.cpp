#include <weft/heap.hpp>

#include "driver.hpp"

WEFT_HEAP_INTERNAL std::uint32_t give_hash(weft::Ref object) noexcept {
  object.store<std::uint32_t>(4, 7);  // error: but writes what a trace reads at
  return 7;
}

weft::Ref subject;

int run() {
  int sum = 0;
  for (int round = 0; round < 100; ++round) {
    driver.jit_merge_point({0});
    const auto hash = subject.load<std::uint32_t>(4);
    sum += static_cast<int>(hash != 0 ? hash : give_hash(subject));
  }
  return sum;
}
