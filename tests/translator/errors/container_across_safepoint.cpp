#include <vector>
#include <weft/heap.hpp>

#include "driver.hpp"

int count_objects(const std::vector<weft::Ref>& values) {
  int count = 0;
  for (const weft::Ref value : values) {
    count += value.is_object() ? 1 : 0;
  }
  return count;
}

int run() {
  int sum = 0;
  for (int round = 0; round < 100; ++round) {
    driver.jit_merge_point({0});
    std::vector<weft::Ref> arguments;
    arguments.push_back(weft::allocate_words(16, 1));
    weft::scavenge();  // error: 'arguments', a container of weft::Refs from before it
    sum += count_objects(arguments);
  }
  return sum;
}
