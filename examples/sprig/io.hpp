// Files and the standard output. Every function here throws std::system_error when it fails, which
// the guest cannot catch.
#pragma once

#include <string>
#include <weft/jit.hpp>

#include "value.hpp"

namespace sprig {

std::string read_file(const std::string& path);

WEFT_DONT_LOOK_INSIDE void print_value(const char* prefix, Ref value);
WEFT_DONT_LOOK_INSIDE void end_line();

void flush_output();

}  // namespace sprig
