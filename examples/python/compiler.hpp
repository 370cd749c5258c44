#pragma once

#include <string_view>

#include "code.hpp"

namespace python {

/// Adds the code of the source to the program, and returns that of its top level. Throws
/// SyntaxError.
const Code& compile(std::string_view source, Program& program);

}  // namespace python
