// Interpreters whose handlers end by calling the next one.
//
// Such a chain is as long as the guest's run, so none of its calls may take stack. The native code
// keeps them as tail calls. The tracer gives the caller's frame to the callee, and the blackhole
// hands the call back to the native portal that entered the JIT.
#pragma once

#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

namespace weft::translator {

/// The calls that must take no stack.
llvm::SmallVector<llvm::CallInst*> tail_calls_of(llvm::Function& function);

/// A chain that has no [[clang::musttail]] still works in the plain build, whose optimizer makes
/// jumps of its calls. This gives that attribute to the calls of each chain that has a portal.
void mark_implicit_tail_calls(llvm::Module& module);

}  // namespace weft::translator
