// Finds misused hints. Each function throws a SourceError at the first one.
#pragma once

#include <llvm/IR/Module.h>

namespace weft::translator {

void check_annotations(const llvm::Module& module);

/// Runs on clean code, in which each driver's hints stand in their portal.
void check_drivers(llvm::Module& module);

}  // namespace weft::translator
