#include "translator/locals.hpp"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

#include "translator/words.hpp"

namespace weft::translator {
namespace {

using namespace llvm;

constexpr StringLiteral carried = "weft.carried";

}  // namespace

Instruction* birth_of(AllocaInst& local, const DominatorTree& dominators) {
  Instruction* birth = nullptr;
  for (User* user : local.users()) {
    auto* marker = dyn_cast<IntrinsicInst>(user);
    if (marker != nullptr && marker->getIntrinsicID() == Intrinsic::lifetime_start &&
        std::exchange(birth, marker) != nullptr) {
      return nullptr;
    }
  }
  const auto comes_after = [&](const Use& use) {
    return cast<Instruction>(use.getUser())->isLifetimeStartOrEnd() ||
           dominators.dominates(birth, use);
  };
  return birth != nullptr && all_of(local.uses(), comes_after) ? birth : nullptr;
}

void remove_lifetime_markers(AllocaInst& local) {
  for (User* user : make_early_inc_range(local.users())) {
    if (auto* instruction = cast<Instruction>(user); instruction->isLifetimeStartOrEnd()) {
      instruction->eraseFromParent();
    }
  }
}

void mark_as_carried(AllocaInst& local) {
  local.setMetadata(carried, MDNode::get(local.getContext(), {}));
}

bool is_carried(const AllocaInst& local) { return local.hasMetadata(carried); }

void copy_by_value_parameters(Function& function) {
  for (Argument& parameter : function.args()) {
    if (Type* type = parameter.getParamByValType()) {
      AllocaInst* copy = add_local(function, type);
      copy->setAlignment(std::max(copy->getAlign(), parameter.getParamAlign().valueOrOne()));
      parameter.replaceAllUsesWith(copy);
      IRBuilder<>(&*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca())
          .CreateMemCpy(copy, Align(1), &parameter, Align(1),
                        function.getDataLayout().getTypeAllocSize(type));
    }
  }
}

}  // namespace weft::translator
