// Files and the standard output. Every function here throws std::system_error when it fails.
#pragma once

#include <string>
#include <weft/jit.hpp>

#include "value.hpp"

namespace lox {

std::string read_file(const std::string& path);

WEFT_DONT_LOOK_INSIDE void print_line(Ref value);

void flush_output();

}  // namespace lox
