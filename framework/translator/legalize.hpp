// Rewrites a scratch copy of a function until the emitter has an instruction for all that is in it.
// Whatever has no cheaper form is outlined, so the tracer can run any C++, if only by a call.
#pragma once

#include "translator/helpers.hpp"

namespace weft::translator {

/// Throws Unsupported.
void legalize(llvm::Function& copy, Matchers& matchers);

}  // namespace weft::translator
