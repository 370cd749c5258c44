#include <weft/heap.hpp>

#include "driver.hpp"

WEFT_BOX("pair") weft::Ref box(int a, int b) noexcept {  // error anywhere: has the wrong type
  return weft::box_integer(a + b);
}
