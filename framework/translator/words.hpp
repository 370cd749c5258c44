// LLVM's values as rows of words, which is all that jitcodes and the run time know.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include <optional>

#include "ir/value.hpp"

namespace weft::translator {

/// The type of a value that fits one register.
std::optional<ir::Type> scalar_type(const llvm::Type* type);
llvm::Type* llvm_type(ir::Type type, llvm::LLVMContext& context);

struct Part {
  ir::Type type;
  std::uint64_t offset;  ///< Its offset in the whole value, when that lies in memory.
};

/// The scalars that a type is made of. An aggregate is its members in order. A vector, a long
/// double or an i128 is cut into integers.
llvm::SmallVector<Part, 2> parts_of(llvm::Type* type, const llvm::DataLayout& layout);

llvm::Value* to_word(llvm::IRBuilder<>& builder, llvm::Value* scalar);

/// Writes code that reads or writes one value after another in an array of words.
class WordCursor {
 public:
  WordCursor(llvm::IRBuilder<>& builder, llvm::Value* words) : builder_(builder), words_(words) {}

  llvm::Value* read(llvm::Type* type);
  void write(llvm::Value* value);

 private:
  llvm::Value* next_word();
  llvm::Value* temporary(llvm::Type* type);
  llvm::Value* address_of(const Part& part, llvm::Value* whole);
  [[nodiscard]] llvm::SmallVector<Part, 2> parts(llvm::Type* type) const;

  llvm::IRBuilder<>& builder_;
  llvm::Value* words_;
  unsigned index_ = 0;
};

/// A new local at the top of the function.
llvm::AllocaInst* add_local(llvm::Function& function, llvm::Type* type);

}  // namespace weft::translator
