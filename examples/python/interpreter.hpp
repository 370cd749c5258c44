// Running code. Each function here may throw Raised or Fault.
#pragma once

#include <string>

#include "code.hpp"

namespace python {

Ref call_code(const Code* code, Arguments arguments);

/// Runs a generator up to its next `yield`. Returns null if it has ended.
Ref resume(Ref self, weft::CallDepth depth);

/// `base` is a class, or None.
Ref make_class(const std::string& name, Ref base);

}  // namespace python
