// Turns the hinted code into the native interpreter, in which nearly all hints are nothing.
//
// A site counts only when it is reached from the portal's entry, a can_enter_jit or a guest_call.
// To spare the dispatch loop a flag, the code on those paths is copied, and only the copies count.
#pragma once

#include <llvm/IR/Module.h>

namespace weft::translator {

/// Declares the function that runs the rest of a split portal. It takes (site, values).
llvm::Function* declare_continuation(llvm::Function& portal);

/// Makes the portal and its continuation count, and call the run time with `image`.
void make_native_portal(llvm::Function& portal, llvm::Function& continuation,
                        llvm::Constant& image);

/// Replaces the markers that are left.
void remove_hints(llvm::Module& module);

}  // namespace weft::translator
