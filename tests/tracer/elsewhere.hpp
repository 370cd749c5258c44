// Defined in a source file of its own, as the parts of a real interpreter are.
#pragma once

#include <cstdint>
#include <weft/jit.hpp>

namespace tests {

std::int64_t triple(std::int64_t number);
WEFT_ELIDABLE std::int64_t triangle(std::int64_t size);
WEFT_DONT_LOOK_INSIDE void bump_int(int& counter);
WEFT_DONT_LOOK_INSIDE void bump_double(double& counter);
WEFT_DONT_LOOK_INSIDE void throw_if(bool condition, std::int64_t value);

}  // namespace tests
