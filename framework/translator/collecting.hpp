// Which calls may move objects.
#pragma once

#include <llvm/ADT/DenseSet.h>
#include <llvm/IR/InstrTypes.h>
#include <llvm/IR/Module.h>

#include "translator/source.hpp"

namespace weft::translator {

/// A function collects if it is marked so, or calls one that does. An indirect call collects if any
/// function of its type does whose address is taken.
class Collecting {
 public:
  explicit Collecting(const llvm::Module& module);

  [[nodiscard]] bool operator()(const llvm::Function& function) const {
    return functions_.contains(&function);
  }
  [[nodiscard]] bool operator()(const llvm::CallBase& call) const;
  /// Whether any function collects. Then code that the translator has not seen may call it back.
  [[nodiscard]] bool is_possible() const { return !functions_.empty(); }

 private:
  llvm::DenseSet<const llvm::Function*> functions_;
  llvm::DenseSet<const llvm::FunctionType*> types_;
};

/// Describes the fault that `user` needs something which `collection` may have moved. `use` says
/// what that is, as in "a weft::Ref from before it is used".
Problem use_after_collection(const llvm::CallBase& collection, const llvm::Instruction& user,
                             std::string_view use);

}  // namespace weft::translator
