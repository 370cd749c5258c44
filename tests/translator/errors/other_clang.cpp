// The test forges the producer's name in this file's bitcode.
// error anywhere: not by LLVM 19
#include "driver.hpp"

void run() { driver.jit_merge_point({0}); }
