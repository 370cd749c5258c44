// Turns a trace into one LLVM function of the type `ir::Code`.
//
// An exit puts value number n into slot n, names its link, and goes to the function's one tail
// call. Tier 2 does that in a cold block for each guard. Tier 1 does it before the guard instead,
// and only for the slots that have changed since the last guard: the code is slower, but there is
// far less of it to compile.
#pragma once

#include <llvm/IR/Module.h>

#include "backend/backend.hpp"

namespace weft::backend {

void lower(const Request& request, llvm::Module& module, llvm::StringRef name);

}  // namespace weft::backend
