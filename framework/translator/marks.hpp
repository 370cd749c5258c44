// Holds the marks on functions against what their bodies do.
//
// The optimizer drops, moves and repeats calls of a marked function, so a false mark is a wrong
// result. Only what is certain is an error here: a write and a traced read that name one global,
// one field of a struct, or the same bytes of an object.
#pragma once

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Module.h>

namespace weft::translator {

/// The function, and all that it reaches by direct calls.
llvm::SetVector<const llvm::Function*> with_its_callees(const llvm::Function& function);

/// `traced` are the functions whose loads become those of traces. Throws SourceError.
void check_marks(const llvm::Module& module, llvm::ArrayRef<const llvm::Function*> traced);

}  // namespace weft::translator
