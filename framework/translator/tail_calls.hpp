// Interpreters whose handlers end by calling the next one.
//
// Such a chain is as long as the guest's run, so none of its calls may take stack. The native code
// keeps them as tail calls. The recorder gives the caller's frame to the callee, and the blackhole
// hands the call back to the native portal that entered the JIT.
#pragma once

#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

#include <optional>

namespace weft::translator {

/// Marks each call with [[clang::musttail]]. A chain without that attribute works in the plain
/// build too, whose optimizer makes jumps of its calls. So this also marks those that it would,
/// where they lead from a portal to a portal.
void mark_tail_calls(llvm::Module& module);

/// The number of a marked tail call's signature, or nothing for another call. Calls that pass their
/// arguments alike have one number.
std::optional<std::uint32_t> tail_call_number(const llvm::CallBase& call);

llvm::SmallVector<llvm::CallInst*> tail_calls_of(llvm::Function& function);

}  // namespace weft::translator
