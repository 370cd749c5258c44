#include <weft/heap.hpp>

#include "driver.hpp"

int run() {
  int sum = 0;
  driver.jit_merge_point({0});
  for (const weft::Ref object : weft::all_instances(16)) {
    sum += static_cast<int>(weft::slot_count(object));
    weft::safepoint();  // error: a container of weft::Refs from before it is read at
  }
  return sum;
}
