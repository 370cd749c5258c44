// Writes the jitcode of one legalized function.
//
// A phi is a move on each edge into its block. An exception is a value: each call that may throw is
// followed by a test of it.
#pragma once

#include "translator/collecting.hpp"
#include "translator/image.hpp"

namespace weft::translator {

/// Fills in the function's code and sizes, and what its sites know of them. Throws Unsupported.
void emit(llvm::Function& legalized, const Collecting& collecting, ImageBuilder& image,
          jitcode::Function& into);

}  // namespace weft::translator
