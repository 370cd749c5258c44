// Writes a piece as a module of its own. That holds only what the piece mentions, so the bytes stay
// the same until an edit touches it, and they are all that its machine code depends on.
#pragma once

#include "translator/pieces.hpp"

namespace weft::translator {

std::string bitcode_of(const Piece& piece, const llvm::Module& whole);

}  // namespace weft::translator
