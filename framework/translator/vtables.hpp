// A trace may fold the class of a constant C++ object if it will hear when that object ends.
//
// Code that was not translated may destroy the object and make one of another class in its place,
// and says nothing of either. But an Immutable thaws wherever it is destroyed. So a class folds if
// it has an Immutable member, as the node of a syntax tree does, and any other class gets a guard.
#pragma once

#include <llvm/IR/Module.h>

namespace weft::translator {

/// Whether a load or store is of an object's pointer to its virtual functions.
bool accesses_vtable_pointer(const llvm::Instruction& access);

/// Notes on each vtable where the objects of its class have an Immutable. It reads their
/// destructors, so it must come before any inlining.
void find_immutable_members(llvm::Module& module);
/// The offset that was noted, or 0.
std::uint32_t immutable_member_of(const llvm::GlobalVariable& vtable);

/// Thaws each object whose class is set: an arena may have dropped the last one there undestroyed.
void thaw_at_construction(llvm::Module& module);

}  // namespace weft::translator
