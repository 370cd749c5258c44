#include "translator/aliases.hpp"
#include "translator/members.hpp"

#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/TypeBasedAliasAnalysis.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/MDBuilder.h>

namespace weft::translator {

using namespace llvm;

namespace {

bool is_of_array_element(const Instruction& access) {
  const auto* address = dyn_cast<GetElementPtrInst>(getLoadStorePointerOperand(&access));
  if (address == nullptr || !address->isInBounds() || address->getNumIndices() < 2) {
    return false;
  }
  const SmallVector<Value*> to_array(drop_end(address->indices()));
  Type* array = GetElementPtrInst::getIndexedType(address->getSourceElementType(), to_array);
  return array->isArrayTy() &&
         array->getArrayElementType() == getLoadStoreType(const_cast<Instruction*>(&access));
}

/// Clang tags `machine.stack[top] = x` as a store to any number of that type, `machine.pc` too. But
/// an array's element is never a struct's scalar member, so it gets the tag of a struct of its own.
const MDNode* tag_of(const Instruction& access) {
  MDNode* tag = access.getMetadata(LLVMContext::MD_tbaa);
  if (tag == nullptr || is_member_tag(*tag) || tag->getOperand(0) != tag->getOperand(1) ||
      !is_of_array_element(access)) {
    return tag;
  }
  auto* scalar = cast<MDNode>(tag->getOperand(1));
  if (cast<MDString>(scalar->getOperand(0))->getString() == "omnipotent char") {
    return tag;
  }
  MDBuilder tags(access.getContext());
  return tags.createTBAAStructTagNode(tags.createTBAAStructTypeNode("weft.array", {{scalar, 0}}),
                                      scalar, 0);
}

}  // namespace

ir::AliasId AliasClasses::class_of(const Instruction& access) {
  const MDNode* tag = tag_of(access);
  if (tag == nullptr) {
    return ir::any_memory;
  }
  const auto [entry, is_new] = ids_.try_emplace(tag, classes_.size());
  if (is_new) {
    classes_.push_back(tag);
  }
  return entry->second;
}

ir::AliasId AliasClasses::writes_of(const Effects& effects) {
  if (effects.writes_anything || effects.writes.empty()) {
    return effects.writes_anything ? ir::any_memory : ir::no_memory | effects.areas;
  }
  sets_.emplace_back(effects.writes.begin(), effects.writes.end());
  return (classes_.size() + sets_.size() - 1) | effects.areas;
}

std::vector<std::uint8_t> AliasClasses::matrix(const Module& module) const {
  const TargetLibraryInfoImpl library;
  const TargetLibraryInfo library_view(library);
  AAResults no_other_analyses(library_view);
  SimpleAAQueryInfo query(no_other_analyses);
  TypeBasedAAResult by_type;
  const MemberTags members(module);
  const auto location = [&](const MDNode* tag) {
    AAMDNodes nodes;
    nodes.TBAA = const_cast<MDNode*>(members.original(tag));
    return MemoryLocation::getBeforeOrAfter(
        PoisonValue::get(PointerType::getUnqual(module.getContext())), nodes);
  };

  std::vector<std::uint8_t> bits((classes_.size() + sets_.size()) * row_bytes());
  const auto add_to_row = [&](std::size_t row, const MDNode* written) {
    for (const auto& [column, read] : enumerate(classes_)) {
      if (by_type.alias(location(written), location(read), query, nullptr) !=
              AliasResult::NoAlias &&
          !members.lie_apart(written, read)) {
        bits[(row * row_bytes()) + (column / 8)] |= 1U << (column % 8);
      }
    }
  };
  for (const auto& [row, tag] : enumerate(classes_)) {
    add_to_row(row, tag);
  }
  for (const auto& [index, tags] : enumerate(sets_)) {
    for (const MDNode* tag : tags) {
      add_to_row(classes_.size() + index, tag);
    }
  }
  return bits;
}

}  // namespace weft::translator
