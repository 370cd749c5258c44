// The hints of <weft/jit.hpp>, as they appear in bitcode.
#pragma once

#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

#include <cstdint>
#include <optional>
#include <vector>

#include "ir/alias.hpp"
#include "ir/opcode.hpp"

namespace weft::translator {

/// A hint in bitcode: the call of a function that is declared, but that nobody defines.
enum class Marker : std::uint8_t {
  MergePoint,
  CanEnterJit,
  GuestCall,
  GuestReturn,
  Promote,
  IsConstant,
  AssertConstant,
  WeAreJitted,
  Assume,
  Nested,
  GuestStack,
  StackOrHeap,
  Freeze,
  FreezeBytes,
  Thaw,
  Late,
  Site,  ///< What a merge point becomes when its portal is split.
};

std::optional<Marker> marker_of(const llvm::Value& value);
llvm::FunctionCallee declare(Marker marker, llvm::FunctionType* type, llvm::Module& module);
std::vector<llvm::CallInst*> find_markers(llvm::Function& function, Marker marker);

/// The hints that say what leads to the next merge point: a back edge, a call or a return.
std::vector<llvm::CallInst*> find_transfers(llvm::Function& function);

/// Annotations become function attributes of these names.
namespace annotation {
inline constexpr llvm::StringLiteral elidable = "weft.elidable";
inline constexpr llvm::StringLiteral dont_look_inside = "weft.dont_look_inside";
inline constexpr llvm::StringLiteral unroll_safe = "weft.unroll_safe";
inline constexpr llvm::StringLiteral look_inside = "weft.look_inside";
inline constexpr llvm::StringLiteral conditional = "weft.conditional";
inline constexpr llvm::StringLiteral may_collect = "weft.may_collect";
inline constexpr llvm::StringLiteral heap_internal = "weft.heap_internal";
inline constexpr llvm::StringLiteral malloc = "weft.malloc";
inline constexpr llvm::StringLiteral collector = "weft.collector";
inline constexpr llvm::StringLiteral stands_in_for = "weft.stands_in_for";
inline constexpr llvm::StringLiteral outlined_loop = "weft.outlined_loop";
inline constexpr llvm::StringLiteral portal = "weft.portal";
inline constexpr llvm::StringLiteral lasting_locals = "weft.lasting_locals";
}  // namespace annotation

/// Turns annotations into attributes.
void read_annotations(llvm::Module& module);
/// Gives the markers attributes that tell LLVM which effects they do not have.
void describe_markers(llvm::Module& module);

bool is_annotated(const llvm::Function& function);
ir::Role role_of(const llvm::Function& function);
void give_role(llvm::Function& function, ir::Role role);
/// The name that a box and its unbox share.
llvm::StringRef pair_of(const llvm::Function& function);
inline bool has_known_body(const llvm::Function& function) {
  return !function.isDeclaration() && !function.isInterposable();
}
bool has_loop(const llvm::Function& function);
inline bool is_portal(const llvm::Function& function) {
  return function.hasFnAttribute(annotation::portal);
}

/// The area of the heap or the stack zone that a load or store is in, if any.
std::optional<ir::AliasId> area_of(const llvm::Instruction& access);

}  // namespace weft::translator
