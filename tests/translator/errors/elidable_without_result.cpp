#include "driver.hpp"

WEFT_ELIDABLE void warm(int* cache) { *cache = 1; }  // error: it returns nothing
