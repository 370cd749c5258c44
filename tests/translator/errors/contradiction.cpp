#include "driver.hpp"

WEFT_ELIDABLE WEFT_UNROLL_SAFE int same(int x) { return x; }  // error: is both WEFT_UNROLL_SAFE
