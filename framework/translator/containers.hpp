// Reports a local container of references that is filled, lives across a call that may collect,
// and is then read, by its own function or by one that it is passed to.
#pragma once

#include <llvm/IR/Module.h>

namespace weft::translator {

/// Must run before any inlining, which would erase the names of the members. Throws SourceError.
void check_containers(const llvm::Module& module);

}  // namespace weft::translator
