// What the translator knows of the C++ library: operator new and delete, and the reference count of
// a std::shared_ptr. These become primitives, so that a trace can do without an object that it both
// makes and deletes, and without a copy of a pointer that it both takes and drops.
#pragma once

#include <llvm/IR/Module.h>

namespace weft::translator {

/// Whether it is one of the replaceable forms of `new` and `delete`, whose calls C++ lets a
/// compiler drop, and the program has not made it its own.
bool is_standard_allocation(const llvm::Function& function);

/// Gives these functions their roles. It must run before anything but `always_inline` is inlined.
void mark_library_primitives(llvm::Module& module);

/// Whether this loads the flag by which the library spares a program with one thread its atomic
/// operations. Tier 2's thread clears it, so a trace takes it for cleared from the start.
bool reads_single_threaded_flag(const llvm::Instruction& instruction);

}  // namespace weft::translator
