// The hints of <weft/jit.hpp>, as they appear in bitcode.
#pragma once

#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

#include <cstdint>
#include <optional>
#include <vector>

namespace weft::translator {

/// A call of a function that nobody defines.
enum class Marker : std::uint8_t {
  MergePoint,
  CanEnterJit,
  Promote,
  IsConstant,
  AssertConstant,
  WeAreJitted,
  Assume,
  Freeze,
  Thaw,
  Site,  ///< What a merge point becomes when its portal is split.
};

std::optional<Marker> marker_of(const llvm::Value& value);
llvm::FunctionCallee declare(Marker marker, llvm::FunctionType* type, llvm::Module& module);
std::vector<llvm::CallInst*> find_markers(llvm::Function& function, Marker marker);

/// Annotations become function attributes of these names.
namespace annotation {
inline constexpr llvm::StringLiteral elidable = "weft.elidable";
inline constexpr llvm::StringLiteral dont_look_inside = "weft.dont_look_inside";
inline constexpr llvm::StringLiteral unroll_safe = "weft.unroll_safe";
inline constexpr llvm::StringLiteral look_inside = "weft.look_inside";
inline constexpr llvm::StringLiteral conditional = "weft.conditional";
inline constexpr llvm::StringLiteral portal = "weft.portal";
}  // namespace annotation

/// Turns annotations into attributes, and tells LLVM what the markers do not do.
void read_hints(llvm::Module& module);

bool is_annotated(const llvm::Function& function);
bool has_loop(const llvm::Function& function);
inline bool is_portal(const llvm::Function& function) {
  return function.hasFnAttribute(annotation::portal);
}

/// Whether a load or store is of an object's pointer to its virtual functions.
bool accesses_vtable_pointer(const llvm::Instruction& access);

/// Thaws each object whose class is set: a trace may have folded the class of the last one there.
void thaw_at_construction(llvm::Module& module);

}  // namespace weft::translator
