// Files and the standard output. Every function here throws std::system_error when it fails, which
// the guest cannot catch.
#pragma once

#include <span>
#include <string>
#include <weft/jit.hpp>

#include "value.hpp"

namespace sprig {

std::string read_file(const std::string& path);

/// Writes the values with spaces between them, and a newline.
WEFT_DONT_LOOK_INSIDE void print_line(std::span<const Value> values);

void flush_output();

}  // namespace sprig
