// Turns a trace into one LLVM function of the type `ir::Code`.
//
// An exit puts value number n into slot n, names its link, and goes to the function's one tail
// call. It does that in cold blocks, which exits share as far as their values begin alike.
#pragma once

#include <llvm/IR/Module.h>

#include "backend/backend.hpp"

namespace weft::backend {

void lower(const Request& request, llvm::Module& module, llvm::StringRef name);

}  // namespace weft::backend
