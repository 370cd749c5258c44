// The standard streams. Every function here throws std::system_error when it fails.
#pragma once

#include <cstdint>
#include <weft/jit.hpp>

namespace brainfuck {

// These two stay calls: tracing into stdio would only add guards on the state of its buffers.
WEFT_DONT_LOOK_INSIDE std::uint8_t read_byte_or(std::uint8_t at_end_of_input);
WEFT_DONT_LOOK_INSIDE void write_byte(std::uint8_t byte);

}  // namespace brainfuck
