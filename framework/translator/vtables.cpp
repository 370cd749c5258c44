#include "translator/vtables.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include "translator/hints.hpp"

namespace weft::translator {
namespace {

using namespace llvm;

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

}  // namespace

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
        // A constexpr constructor becomes a copy from a constant, which sets the class too.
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
