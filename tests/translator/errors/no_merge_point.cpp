#include "driver.hpp"

int run(int pc) { return weft::promote(pc); }  // error anywhere: has a jit_merge_point
