// Small native functions that the translator writes for jitcodes to call.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/Instructions.h>

namespace weft::translator {

/// The attributes that change how arguments are passed, from the call and from its callee.
llvm::AttributeList passing_of(const llvm::CallBase& call);

/// Writes an `ir::Thunk` that makes calls of the same shape as `call`.
llvm::Function* write_thunk(const llvm::CallBase& call, llvm::AttributeList passing);

/// Replaces an operation that jitcodes lack by a call of a function that does only that.
void outline(llvm::Instruction& instruction);

/// Writes the functions that match exceptions with handlers. Jitcodes hold an exception in a
/// register while it is in flight. Where the types do not tell which handler it belongs to, it is
/// raised once more, so that the C++ run time says.
class Matchers {
 public:
  /// Numbers the caught types from 1.
  unsigned number_of(llvm::Value* type);

  /// Writes a function that takes an exception, readies it for the first of the pad's clauses that
  /// matches, and returns the number of that type, or 0. Null if the pad names no type.
  llvm::Function* write(const llvm::LandingPadInst& pad, llvm::Module& module);

 private:
  llvm::Function* write_by_raising(llvm::ArrayRef<llvm::Constant*> types,
                                   const llvm::Function& model);

  llvm::DenseMap<llvm::Value*, unsigned> numbers_;
};

}  // namespace weft::translator
