// What ends the loops of a function. Only the log uses this: it lets advice tell a loop that a
// trace could unroll from one whose rounds follow the guest's data.
#pragma once

#include <llvm/IR/Function.h>

#include "translator/image.hpp"

namespace weft::translator {

/// Returns empty facts for a function without a loop.
jitcode::LoopFacts describe_loops(llvm::Function& function, ImageBuilder& image);

}  // namespace weft::translator
