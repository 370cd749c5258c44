// Rewrites a scratch copy of a function until the emitter has an instruction for all that is in it.
// Whatever has no cheaper form is outlined, so the recorder can run any C++, if only by a call.
#pragma once

#include "translator/helpers.hpp"

namespace weft::translator {

/// Rewrites `copy` itself. Throws Unsupported for what cannot even be outlined.
void legalize(llvm::Function& copy, Matchers& matchers);

/// Whether the function does something that only a native frame can. Then it stays a call, so it
/// must not be inlined into one that is traced.
bool needs_native_frame(const llvm::Function& function);

}  // namespace weft::translator
