// Locals whose address is taken. In a trace they are virtual until that address escapes, so the
// later one is made, the fewer guards have to know of it.
#pragma once

#include <llvm/IR/Dominators.h>
#include <llvm/IR/Instructions.h>

namespace weft::translator {

/// The one start of the local's lifetime, if all its uses come after that. Otherwise null.
llvm::Instruction* birth_of(llvm::AllocaInst& local, const llvm::DominatorTree& dominators);

void remove_lifetime_markers(llvm::AllocaInst& local);

/// A local whose contents cross a merge point as reds is made anew behind it.
void mark_as_carried(llvm::AllocaInst& local);
bool is_carried(const llvm::AllocaInst& local);

/// Gives each by-value parameter a local copy. A native caller makes that copy; an inlined one
/// passes the original.
void copy_by_value_parameters(llvm::Function& function);

}  // namespace weft::translator
