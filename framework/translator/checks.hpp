// Finds misused hints. Each function throws a SourceError at the first one.
#pragma once

#include <llvm/IR/Module.h>

namespace weft::translator {

void check_annotations(const llvm::Module& module);

/// Must run after the clean-up, when each driver's hints stand in their portal.
void check_drivers(llvm::Module& module);

}  // namespace weft::translator
