// Values and tracebacks as text.
#pragma once

#include <string>

#include "code.hpp"

namespace python {

/// What str() returns.
WEFT_DONT_LOOK_INSIDE std::string to_text(const Program& program, Ref value);

/// What an exception that nothing has caught prints.
std::string traceback_text(const Program& program, const Raised& raised, const std::string& path);

}  // namespace python
