// Finds each reference that is held across a call that may move objects.
//
// The collector updates frames and roots, but not C++ variables. The JIT leans on the same rule: it
// is why compiled code needs no stack maps, and keeps no reference in a register across such a
// call.
#pragma once

#include <llvm/IR/Module.h>

#include "translator/variables.hpp"

namespace weft::translator {

/// Throws one SourceError for all the references that are live across such a call, as values or in
/// locals. It cannot see into a local whose address is kept, nor into any other memory.
void check_references(const llvm::Module& module, const ReferenceVariables& variables);

}  // namespace weft::translator
