#include <span>
#include <vector>
#include <weft/heap.hpp>

#include "driver.hpp"

int first_tag(std::span<const weft::Ref> arguments) {
  weft::safepoint();  // error: 'arguments', a container of weft::Refs from before it
  return static_cast<int>(arguments[0].tag());
}

int run() {
  int sum = 0;
  for (int round = 0; round < 100; ++round) {
    driver.jit_merge_point({0});
    const std::vector<weft::Ref> arguments{weft::allocate_words(16, 1)};
    sum += first_tag(arguments);
  }
  return sum;
}
