// Makes jitcodes throw and catch without the C++ library, through the stand-ins of
// <weft/detail/exceptions.hpp>. A module that lacks those is left to call the library.
#pragma once

#include <llvm/IR/Instructions.h>

namespace weft::translator {

/// The function that stands in for this one of the library's, or null.
llvm::Function* stand_in_for(llvm::StringRef name, llvm::Module& module);
bool is_stand_in(const llvm::Function& function);

/// Rewrites the copy of a function that is to become a jitcode.
void use_stand_ins(llvm::Function& copy);

/// For the call of a stand-in that throws: the destructor of the exception. Otherwise null.
llvm::Function* destructor_passed_by(const llvm::CallBase& call);

/// Whether a function that never returns ends in a `throw` that can be seen, and so is worth
/// tracing.
bool ends_in_throw(const llvm::Function& function);

}  // namespace weft::translator
