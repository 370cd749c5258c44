// Tells the accesses of a C program apart by the struct that they are in.
//
// Clang tags whatever goes through a union as `char`, so a store to a tagged value would make a
// trace forget all else. But `value->as.number` is still an access to some bytes of a `struct
// Value`, and the address arithmetic shows that until LLVM's first passes have run. So each such
// access gets a tag of its own, which stands for clang's tag and the member together. To LLVM's
// passes it aliases everything, and clang's tag comes back before the native code is optimized.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/Module.h>

#include <optional>

#include "translator/layouts.hpp"

namespace weft::translator {

/// Tags one unit, if it is in C and describes its types. Linking would mix up their names.
void tag_members(llvm::Module& unit);

/// Whether any unit of the linked module has such tags.
bool has_members(const llvm::Module& module);

bool is_member_tag(const llvm::MDNode& tag);

/// Puts clang's tags back, and drops the debug information that only the translator had asked for.
void untag_members(llvm::Module& module);

/// Reads the tags of a linked module.
class MemberTags {
 public:
  explicit MemberTags(const llvm::Module& module);

  /// Clang's tag for the same access. Any other tag is its own.
  [[nodiscard]] const llvm::MDNode* original(const llvm::MDNode* tag) const;

  /// Whether both tags have members, and those cannot share a byte.
  [[nodiscard]] bool lie_apart(const llvm::MDNode* a, const llvm::MDNode* b) const;

 private:
  struct Meaning {
    const llvm::MDNode* original;
    std::optional<Member> member;
    bool may_pun;  ///< It may have come through a union.
  };

  std::optional<Layouts> layouts_;
  llvm::DenseMap<const llvm::MDNode*, Meaning> meanings_;
};

}  // namespace weft::translator
