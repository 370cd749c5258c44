// Which structs of a C program can share bytes, as its debug information tells. LLVM's own types
// cannot, since they keep only one member of a union.
#pragma once

#include <llvm/ADT/StringMap.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Module.h>

#include <cstdint>
#include <map>
#include <utility>
#include <vector>

namespace weft::translator {

/// Some bytes of a struct, counted from its start.
struct Bytes {
  /// The end of an array that is the last member, and so may be longer than it says.
  static constexpr std::uint64_t unbounded = UINT32_MAX;

  std::uint64_t begin;
  std::uint64_t end;

  [[nodiscard]] bool overlaps(Bytes other) const { return begin < other.end && other.begin < end; }
};

/// What a load or a store reaches, in the outermost struct that its expression names.
struct Member {
  llvm::StringRef holder;
  Bytes bytes;
  /// The expression has come to the holder through other structs, which may lie in a union.
  bool is_within = false;
};

/// A field as clang lists it for the copy of a struct.
struct Field {
  std::uint64_t offset;
  bool is_char;  ///< It has the tag that aliases everything.
};

class Layouts {
 public:
  explicit Layouts(const llvm::Module& module);

  /// Whether this struct is a direct member of some union.
  [[nodiscard]] bool is_in_union(llvm::StringRef holder) const;

  /// The name of the struct with this size and these fields, if just one may be it. Nothing if a
  /// field may be the storage of other structs.
  [[nodiscard]] llvm::StringRef only_struct_with(std::uint64_t bytes,
                                                 llvm::ArrayRef<Field> fields) const;

  /// Whether two accesses can touch a common byte. They can if one struct holds the other there.
  /// With `may_pun`, one of them may have come through a union, whose structs then overlay each
  /// other.
  [[nodiscard]] bool may_overlap(const Member& a, const Member& b, bool may_pun) const;

 private:
  using Type = const llvm::DICompositeType*;

  /// A struct that a union holds.
  struct Variant {
    Type type;
    bool is_array;
    bool is_nested;  ///< It lies within another struct of the union.
  };

  /// A struct, and whether it is reached within others.
  using Reached = std::pair<Type, bool>;

  /// How two structs can lie over each other in a union.
  enum class Rivalry : std::uint8_t { None, AtStart, Anywhere };

  void add_name(llvm::StringRef name, Type type);
  void add_union(const llvm::DICompositeType& type);
  [[nodiscard]] const Rivalry& rivalry(Reached a, Reached b) const;

  /// By tag or typedef. Two units may give one name to different structs.
  llvm::StringMap<std::vector<Type>> named_;
  std::vector<Type> structs_;  // Those without a name too.
  std::vector<std::vector<Variant>> unions_;
  mutable std::map<std::pair<Reached, Reached>, Rivalry>
      rivalries_;  // Those that have been asked for.
};

}  // namespace weft::translator
