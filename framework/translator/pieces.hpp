// Divides the native interpreter into pieces that are optimized and compiled apart.
//
// An edit should change few pieces, so nothing here depends on where in the module a thing lies. A
// piece holds the functions of one source file, or one large function, or the shared variables. As
// in ThinLTO, it also borrows the bodies of the small functions that it calls, to inline them.
//
// LLVM's SplitModule would scatter a file's functions by their names, and lends nothing. ThinLTO
// keys a piece by whole modules that it imports from, so one edit would reach nearly all.
#pragma once

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Module.h>

#include <string>
#include <vector>

namespace weft::translator {

struct Piece {
  llvm::SetVector<llvm::GlobalValue*> own;       ///< What it defines. No other piece does.
  llvm::SetVector<llvm::GlobalValue*> borrowed;  ///< Others' definitions, to inline or to fold.
};

struct Division {
  std::vector<Piece> pieces;
  /// Local symbols that were made global for another piece to reach. They must become local again.
  std::vector<std::string> promoted;
};

/// Has each function remember its source file, which outlasts the debug information.
void note_source_files(llvm::Module& module);

/// Whether the module is large enough to gain by pieces, and has nothing that forbids them.
bool is_worth_dividing(const llvm::Module& module);

/// Changes names and linkages in the module, so that the pieces link.
Division divide(llvm::Module& module);

}  // namespace weft::translator
