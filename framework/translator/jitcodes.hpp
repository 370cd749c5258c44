// Decides which functions get jitcodes: those that a trace could reach from a portal.
#pragma once

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/Module.h>

namespace weft::translator {

/// Each split portal, with its continuation.
using Portals = llvm::MapVector<llvm::Function*, llvm::Function*>;

/// Adds the image to the module, and returns it. Throws SourceError.
llvm::Constant& write_jitcodes(llvm::Module& module, const Portals& portals, unsigned site_count);

}  // namespace weft::translator
