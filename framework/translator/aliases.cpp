#include "translator/aliases.hpp"
#include "translator/members.hpp"

#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/TypeBasedAliasAnalysis.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/MDBuilder.h>
#include "support/llvm_versions.hpp"

namespace weft::translator {

using namespace llvm;

namespace {

constexpr StringLiteral array_element_mark = "weft.array_element";

/// The type of the element, if the address is an array's element or a call that always returns one,
/// such as that of `std::array::operator[]`. Otherwise null.
const Type* element_type_at(const Value* address, unsigned calls_to_follow = 3) {
  if (const auto* element = dyn_cast<GetElementPtrInst>(address)) {
    if (!element->isInBounds() || element->getNumIndices() < 2) {
      return nullptr;
    }
    const SmallVector<Value*> to_array(drop_end(element->indices()));
    const Type* array =
        GetElementPtrInst::getIndexedType(element->getSourceElementType(), to_array);
    return array->isArrayTy() ? array->getArrayElementType() : nullptr;
  }
  const auto* call = dyn_cast<CallBase>(address);
  const Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
  if (callee == nullptr || callee->isInterposable() || calls_to_follow == 0) {
    return nullptr;
  }
  std::optional<const Type*> common;
  for (const BasicBlock& block : *callee) {
    if (const auto* exit = dyn_cast<ReturnInst>(block.getTerminator())) {
      const Type* type = element_type_at(exit->getReturnValue(), calls_to_follow - 1);
      common = common.value_or(type) == type ? type : nullptr;
    }
  }
  return common.value_or(nullptr);
}

bool is_of_array_element(const Instruction& access) {
  return access.hasMetadata(array_element_mark) ||
         element_type_at(getLoadStorePointerOperand(&access)) ==
             getLoadStoreType(const_cast<Instruction*>(&access));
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

// A pass that merges two accesses drops a mark which it does not know, so that is safe.
void mark_array_elements(Module& module) {
  MDNode* mark = MDNode::get(module.getContext(), {});
  for (Function& function : module) {
    for (Instruction& access : instructions(function)) {
      if (isa<LoadInst, StoreInst>(access) && is_of_array_element(access)) {
        access.setMetadata(array_element_mark, mark);
      }
    }
  }
}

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
  const TargetLibraryInfoImpl library{Triple(module.getTargetTriple())};
  const TargetLibraryInfo library_view(library);
  AAResults no_other_analyses(library_view);
  SimpleAAQueryInfo query(no_other_analyses);
  TypeBasedAAResult by_type = llvm_versions::alias_by_type();
  const MemberTags members(module);
  const auto location = [&](const MDNode* tag) {
    AAMDNodes nodes;
    nodes.TBAA = const_cast<MDNode*>(members.original(tag));
    return MemoryLocation::getBeforeOrAfter(
        PoisonValue::get(PointerType::getUnqual(module.getContext())), nodes);
  };

  std::vector<std::uint8_t> bits((classes_.size() + sets_.size()) * row_bytes());
  DenseMap<const MDNode*, std::vector<std::uint8_t>> rows;  // A tag may be in hundreds of sets.
  const auto add_to_row = [&](std::size_t row, const MDNode* written) {
    const auto [known, is_new] = rows.try_emplace(written, row_bytes());
    for (std::size_t column = 0; is_new && column < classes_.size(); ++column) {
      const MDNode* read = classes_[column];
      if (by_type.alias(location(written), location(read), query, nullptr) !=
              AliasResult::NoAlias &&
          !members.lie_apart(written, read)) {
        known->second[column / 8] |= 1U << (column % 8);
      }
    }
    for (std::size_t byte = 0; byte < known->second.size(); ++byte) {
      bits[(row * row_bytes()) + byte] |= known->second[byte];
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
