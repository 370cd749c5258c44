// The end for a VM that misuses the heap in a place that cannot throw.
#pragma once

#include <cstdio>
#include <cstdlib>

namespace weft::heap {

[[noreturn]] inline void fatal(const char* message) {
  std::fprintf(stderr, "weft: %s\n", message);
  std::abort();
}

}  // namespace weft::heap
