// The test forges the producer's name in this file's bitcode.
// error anywhere: not by LLVM
#include "driver.hpp"

void run() { driver.jit_merge_point({0}); }
