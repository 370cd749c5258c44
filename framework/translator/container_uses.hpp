// What a function does with a container of references, and with the iterators, spans and pointers
// that it gets from it.
//
// Bitcode has no types of elements. So this reads the code before any inlining, where the name of
// each member function still spells out its container.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

namespace weft::translator {

/// Tells from their names what the library's functions are.
class LibraryNames {
 public:
  struct Function {
    bool is_library = false;
    bool is_member = false;
    bool is_of_container = false;  ///< Of one whose elements hold references that no root updates.
    bool is_constructor = false;
    std::string name = {};  ///< Without its scope.
  };

  explicit LibraryNames(const llvm::Module& module);
  const Function& of(const llvm::Function& function);

 private:
  [[nodiscard]] bool holds_references(llvm::StringRef type) const;

  llvm::StringSet<> structs_with_references_;
  llvm::DenseMap<const llvm::Function*, std::unique_ptr<Function>> known_;
};

/// One instruction's part. If it does several of these, it does them in this order.
struct ContainerUse {
  bool reads = false;
  bool empties = false;
  bool fills = false;
  const llvm::Argument* passes_to = nullptr;  ///< A parameter of one of the program's functions.
};

class ContainerUses {
 public:
  /// `object` is a local or a parameter that may be, or contain, or view a container.
  ContainerUses(const llvm::Value& object, LibraryNames& names);

  [[nodiscard]] const llvm::DenseMap<const llvm::Instruction*, ContainerUse>& all() const {
    return uses_;
  }
  /// Whether a member of a container of references is called on it.
  [[nodiscard]] bool is_container() const { return is_container_; }
  /// Whether its address is stored, so that a RootProvider may update it.
  [[nodiscard]] bool is_kept() const { return is_kept_; }

 private:
  void derive(const llvm::Value& value);
  void note(const llvm::Use& use);
  void note_store_into(const llvm::Value& address);
  void note_call(const llvm::CallBase& call, unsigned argument);
  void note_member_call(const llvm::CallBase& call, const LibraryNames::Function& member);
  [[nodiscard]] bool is_in_view(const llvm::Value& address) const;

  const llvm::Value& object_;
  LibraryNames& names_;
  llvm::SmallPtrSet<const llvm::Value*, 16> derived_;
  llvm::DenseMap<const llvm::Instruction*, ContainerUse> uses_;
  bool is_container_ = false;
  bool is_kept_ = false;
};

}  // namespace weft::translator
