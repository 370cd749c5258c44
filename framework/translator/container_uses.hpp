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

#include <optional>

namespace weft::translator {

/// Tells from their names what the library's functions are.
class LibraryNames {
 public:
  struct Function {
    bool is_library = false;
    bool is_member = false;
    /// It is a member of a container whose elements hold references that no root updates.
    bool is_of_container = false;
    bool is_constructor = false;
    std::string name = {};  ///< The function's own name, without its namespace or class.
  };

  explicit LibraryNames(const llvm::Module& module);
  const Function& of(const llvm::Function& function);

 private:
  [[nodiscard]] bool holds_references(llvm::StringRef type) const;

  llvm::StringSet<> structs_with_references_;
  llvm::DenseMap<const llvm::Function*, std::unique_ptr<Function>> known_;
};

/// How a value leads to a container.
struct Route {
  enum class Kind : std::uint8_t {
    Holds,  ///< The container lies at `offset` from this address.
    /// An address lies at `offset`, as in a closure, and the container at `within` from that
    /// address.
    Captures,
    Element,  ///< This is an element's address, or an iterator or a span, or the address of one.
  };
  Kind kind = Kind::Holds;
  std::int64_t offset = 0;
  std::int64_t within = 0;

  friend auto operator<=>(const Route&, const Route&) = default;
};

/// A local or a parameter, and how it leads to the container.
using ContainerHandle = std::pair<const llvm::Value*, Route>;

/// What one instruction does with the container. If it does several of these, it does them in this
/// order.
struct ContainerUse {
  bool reads = false;
  /// The parameter that receives it, in a call of one of the program's own functions.
  std::optional<ContainerHandle> passes_to;
  /// It reads again after calling a function that it was given, as an algorithm does.
  bool goes_on_reading = false;
  bool empties = false;
  bool fills = false;
  bool tests_for_empty = false;
};

/// The offsets in a local of all that may be containers. There are none if the local is, or has, a
/// root provider.
llvm::SmallVector<std::int64_t> possible_containers(const llvm::AllocaInst& local);

class ContainerUses {
 public:
  ContainerUses(ContainerHandle handle, LibraryNames& names);

  [[nodiscard]] const llvm::DenseMap<const llvm::Instruction*, ContainerUse>& all() const {
    return uses_;
  }
  /// Whether a member of a container of references is called on it.
  [[nodiscard]] bool is_container() const { return is_container_; }
  /// Whether its address is stored, so that a RootProvider may update it.
  [[nodiscard]] bool is_kept() const { return is_kept_; }

 private:
  void derive(const llvm::Value& value, Route route);
  void note(const llvm::Use& use, Route route);
  void note_offset(const llvm::GetElementPtrInst& address, Route route);
  void note_store_into(const llvm::Instruction& store, const llvm::Value& address, Route stored);
  void note_element_access(const llvm::Use& use);
  void note_call(const llvm::CallBase& call, unsigned argument, Route route);
  void note_library_call(const llvm::CallBase& call, unsigned argument,
                         const LibraryNames::Function& callee);
  void note_member_call(const llvm::CallBase& call, const LibraryNames::Function& member);

  LibraryNames& names_;
  llvm::SmallPtrSet<const llvm::Value*, 16> derived_;
  llvm::DenseMap<const llvm::Instruction*, ContainerUse> uses_;
  bool is_container_ = false;
  bool is_kept_ = false;
};

}  // namespace weft::translator
