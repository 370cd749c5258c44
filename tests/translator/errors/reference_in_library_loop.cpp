#include <algorithm>
#include <weft/heap.hpp>

#include "driver.hpp"

void run(weft::Ref object, const int* first, const int* last) {
  driver.jit_merge_point({0});
  const auto store = [object](int number) {
    weft::set_slot(object, 0, weft::box_integer(number));
    weft::safepoint();
  };
  std::for_each(first, last, store);  // error: the library code that is called here may collect
}
