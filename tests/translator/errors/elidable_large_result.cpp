#include "driver.hpp"

WEFT_ELIDABLE std::string name() { return "x"; }  // error: returns an object through memory
