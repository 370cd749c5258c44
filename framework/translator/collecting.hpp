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

/// Something that a collection may have moved, in the words of an error.
struct Stale {
  std::string variable;   ///< Empty if it has no name.
  std::string_view kind;  ///< As in "a weft::Ref".
  std::string_view verb;  ///< As in "used".
};

/// Describes the fault that `user` needs it after `collection`. A fault within a library's function
/// is reported at each of the author's calls that lead there.
std::set<Problem> use_after_collection(const llvm::CallBase& collection,
                                       const llvm::Instruction& user, const Stale& stale);

}  // namespace weft::translator
