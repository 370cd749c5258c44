// A trace folds the class of a constant C++ object. These find where a class is read and set.
#pragma once

#include <llvm/IR/Module.h>

namespace weft::translator {

/// Whether a load or store is of an object's pointer to its virtual functions.
bool accesses_vtable_pointer(const llvm::Instruction& access);

/// Adds a thaw after each store of a class, since a trace may have folded the class of an earlier
/// object at that address.
void thaw_at_construction(llvm::Module& module);

}  // namespace weft::translator
