// A function with a loop stays a call. But if few of its paths come to that loop, as when it stands
// in one `case` of many, the loop becomes a function of its own, and the rest is traced.
#pragma once

#include <llvm/IR/Module.h>

namespace weft::translator {

void outline_rare_loops(llvm::Module& module);

/// Whether the function is such a loop.
bool is_outlined_loop(const llvm::Function& function);
llvm::SmallVector<llvm::Function*> outlined_loops_of(llvm::Function& function);
/// Whether it is through this address that such a loop hands a value back.
bool is_result_of_loop(const llvm::Value& address);

}  // namespace weft::translator
