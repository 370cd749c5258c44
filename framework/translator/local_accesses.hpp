// Where a function reads references from one of its locals, and what may write there.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/Instructions.h>

#include <optional>

namespace weft::translator {

/// Whether a value of this type is, or has, a reference or an address within an object.
bool points_into_heap(const llvm::Type* type);

/// The reads and writes of one local. One whose address is kept has no known reads: the keeper may
/// update it, as the collector does a Root.
class LocalAccesses {
 public:
  /// An offset into the local, or nothing if it is not a constant.
  using Offset = std::optional<std::int64_t>;

  explicit LocalAccesses(const llvm::AllocaInst& local);

  /// Each instruction that reads a reference, with its offset. A callee that only reads the local
  /// counts too, if the local holds nothing but references.
  [[nodiscard]] llvm::ArrayRef<std::pair<const llvm::Instruction*, Offset>> reads_of_references()
      const {
    return reads_;
  }
  [[nodiscard]] bool may_write(const llvm::Instruction& instruction, Offset word) const;

 private:
  /// These two record the accesses through an address, and return false if it is kept.
  bool follow(const llvm::Value& address, Offset offset);
  bool note(const llvm::Use& use, Offset offset);

  const llvm::AllocaInst& local_;
  llvm::SmallVector<std::pair<const llvm::Instruction*, Offset>> reads_;
  llvm::DenseMap<const llvm::Instruction*, Offset> writes_;
};

}  // namespace weft::translator
