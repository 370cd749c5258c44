// Builds the `ir::AliasTable` from clang's type-based alias tags.
#pragma once

#include <llvm/ADT/DenseMap.h>

#include <vector>

#include "ir/alias.hpp"
#include "translator/effects.hpp"

namespace weft::translator {

/// Notes which accesses are to the elements of arrays. Call it before instcombine, which in newer
/// versions of LLVM takes the types out of addresses.
void mark_array_elements(llvm::Module& module);

class AliasClasses {
 public:
  /// The alias class of a load or a store.
  ir::AliasId class_of(const llvm::Instruction& access);

  /// Names what a function writes. Call it only when all classes are known.
  ir::AliasId writes_of(const Effects& effects);

  [[nodiscard]] std::size_t row_bytes() const { return (classes_.size() + 7) / 8; }
  [[nodiscard]] std::vector<std::uint8_t> matrix(const llvm::Module& module) const;

 private:
  using Tags = std::vector<const llvm::MDNode*>;

  Tags classes_{nullptr, nullptr};  // The first two are any_memory and no_memory.
  llvm::DenseMap<const llvm::MDNode*, ir::AliasId> ids_;
  std::vector<Tags> sets_;  // What functions write. Their numbers follow those of the classes.
};

}  // namespace weft::translator
