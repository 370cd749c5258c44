// The standard output. Every function here throws std::system_error when it fails, which
// the guest cannot catch.
#pragma once

#include <weft/jit.hpp>

#include "value.hpp"

namespace sprig {

WEFT_DONT_LOOK_INSIDE void print_value(const char* prefix, Ref value);
WEFT_DONT_LOOK_INSIDE void end_line();

}  // namespace sprig
