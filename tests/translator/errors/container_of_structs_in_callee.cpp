#include <unordered_map>
#include <weft/heap.hpp>

#include "driver.hpp"

struct Binding {
  int name;
  weft::Ref value;
};
using Scope = std::unordered_map<int, Binding>;

int look_up_later(Scope& scope) {
  weft::collect_all();  // error: 'scope', a container of weft::Refs from before it
  return static_cast<int>(scope.at(0).value.tag());
}

int run() {
  int sum = 0;
  for (int round = 0; round < 100; ++round) {
    driver.jit_merge_point({0});
    Scope scope;
    scope[0] = {0, weft::allocate_words(16, 1)};
    sum += look_up_later(scope);
  }
  return sum;
}
