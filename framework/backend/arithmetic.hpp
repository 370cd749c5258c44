// Pure operations in LLVM's terms.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include "ir/opcode.hpp"
#include "ir/value.hpp"

namespace weft::backend {

llvm::Type* lower_type(llvm::IRBuilder<>& builder, ir::Type type);

/// Writes a pure operation. It never makes poison where `ir::compute` has a result.
llvm::Value* lower_pure(llvm::IRBuilder<>& builder, ir::Opcode opcode, ir::Type type,
                        llvm::ArrayRef<llvm::Value*> operands);

}  // namespace weft::backend
