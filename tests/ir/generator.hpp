// Random traces whose every run is defined and ends.
//
// The generator runs each operation as it writes it, as a recorder does. So it can write guards
// that hold and comparisons that are close, which is where the passes have work and can go wrong.
#pragma once

#include "ir/sandbox.hpp"

namespace weft::testing {

/// Addresses, and the constants that derive from them, differ from one process to the next.
Sample generate(std::uint64_t seed);

}  // namespace weft::testing
