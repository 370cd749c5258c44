// A probe tries one thing that Weft assumes of its toolchain or its system; docs/architecture.md
// lists them. The build runs all of them, so a new version that breaks one is refused by name.
#pragma once

#include <cstdio>

namespace weft::assumptions {

/// Returns `holds`.
inline bool require(bool holds, const char* assumption) {
  if (!holds) {
    std::printf("  %s\n", assumption);
  }
  return holds;
}

/// Each machine's folder of target/ defines this.
bool calling_conventions_hold();

}  // namespace weft::assumptions
