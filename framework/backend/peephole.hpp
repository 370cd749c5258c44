// The last change to a function's LLVM IR: one that LLVM's own passes would undo.
#pragma once

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

namespace weft::backend {

/// (x & mask) == tag  =>  ((x - tag) & mask) == 0
///
/// That is `lea` and `test` for `mov`, `and` and `cmp`, and such tests are much of a trace.
inline void shorten_tag_tests(llvm::Function& function) {
  using namespace llvm::PatternMatch;
  for (llvm::Instruction& instruction : instructions(function)) {
    llvm::ICmpInst::Predicate relation{};
    llvm::Value* word = nullptr;
    const llvm::APInt* mask = nullptr;
    const llvm::APInt* tag = nullptr;
    if (match(&instruction, m_ICmp(relation, m_And(m_Value(word), m_APInt(mask)), m_APInt(tag))) &&
        llvm::ICmpInst::isEquality(relation) && mask->isMask() && mask->isIntN(4) &&
        !tag->isZero() && tag->ule(*mask)) {
      llvm::IRBuilder<> builder(&instruction);
      instruction.setOperand(
          0, builder.CreateAnd(builder.CreateSub(word, builder.getInt(*tag)), *mask));
      instruction.setOperand(1, llvm::Constant::getNullValue(word->getType()));
    }
  }
}

}  // namespace weft::backend
