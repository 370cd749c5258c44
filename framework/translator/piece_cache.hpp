// Keeps the objects of the last build's pieces in a folder, each named by a hash of all that made
// it. So a stale one is never found, whatever happens to the files' times, and builds that run at
// once can at worst cost each other a compilation. A cache that cannot be written is no error.
//
// LLVM's localCache trusts what it reads, and prunes by age or size rather than by use.
#pragma once

#include <llvm/ADT/StringSet.h>

#include <optional>
#include <string>

namespace weft::translator {

class PieceCache {
 public:
  /// With an empty `folder`, it keeps nothing.
  explicit PieceCache(std::string folder);

  [[nodiscard]] std::string key_of(llvm::StringRef bitcode) const;
  [[nodiscard]] std::optional<std::string> find(llvm::StringRef key) const;
  void store(llvm::StringRef key, llvm::StringRef object) const;
  /// Removes the other pieces, and what an interrupted build has left.
  void keep_only(const llvm::StringSet<>& keys) const;

 private:
  std::string folder_;
  std::string compiler_;  // Tells this translator and its LLVM from any other.
};

}  // namespace weft::translator
