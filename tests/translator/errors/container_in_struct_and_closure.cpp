#include <vector>
#include <weft/heap.hpp>

#include "driver.hpp"

struct Stacks {
  std::vector<weft::Ref> handlers;
  std::vector<std::vector<weft::Ref>> scopes;
};

int run() {
  int sum = 0;
  for (int round = 0; round < 100; ++round) {
    driver.jit_merge_point({0});
    Stacks stacks;
    const auto declare = [&stacks](weft::Ref value) { stacks.scopes.push_back({value}); };
    declare(weft::allocate_words(16, 1));
    weft::scavenge();  // error: 'stacks', a container of weft::Refs from before it
    stacks.handlers.clear();
    sum += static_cast<int>(stacks.scopes[0][0].tag());
  }
  return sum;
}
