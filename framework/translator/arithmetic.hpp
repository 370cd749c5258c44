// LLVM's pure instructions and intrinsics, in terms of Weft's fewer operations.
#pragma once

#include <llvm/IR/Instruction.h>

#include "jitcode/format.hpp"

namespace weft::translator {

struct Typed {
  jitcode::Operand operand;
  ir::Type type;
};

using Parts = llvm::SmallVector<Typed, 2>;

/// Receives the operations that `calculate` makes, and supplies their operands.
class Calculator {
 public:
  virtual Typed scalar(const llvm::Value* value) = 0;
  virtual Typed constant(ir::Type type, ir::Word bits) = 0;
  virtual Typed compute(ir::Opcode opcode, ir::Type type, llvm::ArrayRef<Typed> operands) = 0;

 protected:
  ~Calculator() = default;
};

bool is_arithmetic(const llvm::Instruction& instruction);

/// Writes the operations for an instruction that `is_arithmetic`, and returns the parts of its
/// result.
Parts calculate(const llvm::Instruction& instruction, Calculator& calculator);

}  // namespace weft::translator
