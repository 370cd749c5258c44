#include "translator/vtables.hpp"

#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Support/Regex.h>

#include "translator/hints.hpp"

namespace weft::translator {
namespace {

using namespace llvm;

constexpr StringLiteral immutable_member = "weft.immutable_member";

bool is_vtable(const Value& value) {
  return value.getType()->isPointerTy() &&
         value.stripInBoundsConstantOffsets()->getName().starts_with("_ZTV");
}

/// The offsets of the vtable pointers in a constant object.
void find_vtables(const Constant& object, std::uint64_t offset, const DataLayout& layout,
                  std::vector<std::uint64_t>& found) {
  if (is_vtable(object)) {
    found.push_back(offset);
  } else if (isa<ConstantAggregate>(object)) {
    auto* structure = dyn_cast<StructType>(object.getType());
    for (const Use& member : object.operands()) {
      const unsigned index = member.getOperandNo();
      const std::uint64_t start = structure != nullptr
                                      ? layout.getStructLayout(structure)->getElementOffset(index)
                                      : index * layout.getTypeAllocSize(member->getType());
      find_vtables(*cast<Constant>(member), offset + start, layout, found);
    }
  }
}

void thaw_after(Instruction& write, Value* object, std::uint64_t offset) {
  IRBuilder<> builder(write.getNextNode());
  auto* type = FunctionType::get(builder.getVoidTy(), {builder.getPtrTy()}, false);
  builder
      .CreateCall(declare(Marker::Thaw, type, *write.getModule()),
                  {offset == 0 ? object : builder.CreatePtrAdd(object, builder.getInt64(offset))})
      ->setDoesNotThrow();
}

/// Null unless `callee` destroys an object, and neither frees it nor adjusts its address.
Function* as_destructor(Value& callee) {
  static const Regex names("^_Z[NZ].*D[12]Ev(\\.[0-9]+)?$");
  auto* function = dyn_cast<Function>(&callee);
  return function != nullptr && !function->isDeclaration() && names.match(function->getName())
             ? function
             : nullptr;
}

/// The offset of an Immutable that the destructor is sure to destroy. A QuasiImmutable will not do,
/// as it is thawed by every write.
std::optional<std::int64_t> find_immutable(Function& destructor) {
  if (destructor.getName().starts_with("_ZN4weft9ImmutableI")) {
    return 0;
  }
  if (destructor.getName().starts_with("_ZN4weft14QuasiImmutableI")) {
    return std::nullopt;
  }
  const DominatorTree dominators(destructor);
  for (Instruction& instruction : instructions(destructor)) {
    auto* call = dyn_cast<CallBase>(&instruction);
    Function* of_part = call != nullptr ? as_destructor(*call->getCalledOperand()) : nullptr;
    APInt offset(64, 0);
    if (of_part == nullptr || of_part == &destructor ||
        call->getArgOperand(0)->stripAndAccumulateConstantOffsets(
            destructor.getDataLayout(), offset, false) != destructor.getArg(0)) {
      continue;
    }
    const bool is_certain = all_of(destructor, [&](const BasicBlock& block) {
      return !isa<ReturnInst>(block.getTerminator()) ||
             dominators.dominates(call, block.getTerminator());
    });
    if (const std::optional<std::int64_t> within =
            is_certain ? find_immutable(*of_part) : std::nullopt) {
      return offset.getSExtValue() + *within;
    }
  }
  return std::nullopt;
}

}  // namespace

void find_immutable_members(Module& module) {
  for (GlobalVariable& vtable : module.globals()) {
    if (!is_vtable(vtable) || !vtable.hasInitializer()) {
      continue;
    }
    for (Value* entry : vtable.getInitializer()->getAggregateElement(0U)->operand_values()) {
      Function* destructor = as_destructor(*entry);
      if (const auto offset = destructor != nullptr ? find_immutable(*destructor) : std::nullopt) {
        Constant* number = ConstantInt::get(Type::getInt32Ty(module.getContext()), *offset);
        vtable.setMetadata(immutable_member,
                           MDNode::get(module.getContext(), {ConstantAsMetadata::get(number)}));
      }
    }
  }
}

std::uint32_t immutable_member_of(const GlobalVariable& vtable) {
  const MDNode* note = vtable.getMetadata(immutable_member);
  return note != nullptr ? mdconst::extract<ConstantInt>(note->getOperand(0))->getZExtValue() : 0;
}

bool accesses_vtable_pointer(const Instruction& access) {
  const MDNode* tag = access.getMetadata(LLVMContext::MD_tbaa);
  return tag != nullptr && tag->isTBAAVtableAccess();
}

void thaw_at_construction(Module& module) {
  for (Function& function : module) {
    for (Instruction& instruction : make_early_inc_range(instructions(function))) {
      if (auto* store = dyn_cast<StoreInst>(&instruction)) {
        if (accesses_vtable_pointer(*store) || is_vtable(*store->getValueOperand())) {
          thaw_after(*store, store->getPointerOperand(), 0);
        }
      } else if (auto* copy = dyn_cast<MemCpyInst>(&instruction)) {
        // What a constexpr constructor leaves.
        const auto* model = dyn_cast<GlobalVariable>(copy->getSource());
        std::vector<std::uint64_t> offsets;
        if (model != nullptr && model->isConstant() && model->hasInitializer()) {
          find_vtables(*model->getInitializer(), 0, module.getDataLayout(), offsets);
        }
        for (const std::uint64_t offset : offsets) {
          thaw_after(*copy, copy->getRawDest(), offset);
        }
      }
    }
  }
}

}  // namespace weft::translator
