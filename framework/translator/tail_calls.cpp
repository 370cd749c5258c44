#include "translator/tail_calls.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include <map>

#include "support/llvm_versions.hpp"
#include "translator/helpers.hpp"
#include "translator/hints.hpp"

namespace weft::translator {
namespace {

using namespace llvm;

constexpr StringLiteral tail_call_mark = "weft.tail_call";

Instruction* skip_lifetime_markers(Instruction* next) {
  while (next->isLifetimeStartOrEnd()) {
    next = next->getNextNode();
  }
  return next;
}

/// Whether all that follows the call is to return its result, perhaps in a block that other paths
/// share.
bool is_in_tail_position(CallInst& call) {
  Instruction* next = skip_lifetime_markers(call.getNextNode());
  BasicBlock* last = call.getParent();
  if (auto* jump = dyn_cast<BranchInst>(next); jump != nullptr && jump->isUnconditional()) {
    last = jump->getSuccessor(0);
    next = skip_lifetime_markers(&*last->getFirstNonPHIIt());
  }
  const auto* exit = dyn_cast<ReturnInst>(next);
  if (exit == nullptr || exit->getReturnValue() == nullptr) {
    return exit != nullptr;
  }
  const Value* result = exit->getReturnValue();
  return (last == call.getParent() ? result : result->DoPHITranslation(last, call.getParent())) ==
         &call;
}

bool returns_like_its_caller(const CallInst& call) {
  const Function& caller = *call.getFunction();
  const auto agrees_on = [&](Attribute::AttrKind kind) {
    return call.hasRetAttr(kind) == caller.hasRetAttribute(kind);
  };
  return call.getType() == caller.getReturnType() && agrees_on(Attribute::ZExt) &&
         agrees_on(Attribute::SExt) && call.hasStructRetAttr() == caller.hasStructRetAttr() &&
         (!call.hasStructRetAttr() || call.getArgOperand(0) == caller.getArg(0));
}

bool may_lend_out_locals(Function& function) {
  return any_of(instructions(function), [](const Instruction& each) {
    return isa<AllocaInst>(each) && llvm_versions::may_be_captured(each);
  });
}

bool is_given_a_local(const CallInst& call) {
  return any_of(call.args(), [](const Value* argument) {
    SmallVector<const Value*> objects;
    getUnderlyingObjects(argument, objects, nullptr, 0);
    return any_of(objects, IsaPred<AllocaInst>);
  });
}

/// The calls that must be tail calls, and those that an optimizer would make so.
SmallVector<CallInst*> possible_tail_calls(Function& function) {
  const bool may_give_up_frame =
      !function.callsFunctionThatReturnsTwice() && !may_lend_out_locals(function) &&
      none_of(function.args(), [](const Argument& each) { return each.hasByValAttr(); }) &&
      !function.getFnAttribute("disable-tail-calls").getValueAsBool();
  const auto is_possible = [&](CallInst& call) {
    return may_give_up_frame && !call.isNoTailCall() && !call.isInlineAsm() && !marker_of(call) &&
           call.getIntrinsicID() == Intrinsic::not_intrinsic && !call.hasByValArgument() &&
           !call.getFunctionType()->isVarArg() && is_in_tail_position(call) &&
           returns_like_its_caller(call) && !is_given_a_local(call);
  };
  SmallVector<CallInst*> found;
  for (Instruction& instruction : instructions(function)) {
    if (auto* call = dyn_cast<CallInst>(&instruction);
        call != nullptr && (call->isMustTailCall() || is_possible(*call))) {
      found.push_back(call);
    }
  }
  return found;
}

/// The functions that portals reach by possible tail calls, and which of them reach a portal so.
class Chains {
 public:
  explicit Chains(Module& module) {
    SetVector<Function*> reached;
    for (Function& function : module) {
      if (!function.isDeclaration() && function.hasAddressTaken()) {
        indirect_targets_[function.getFunctionType()].push_back(&function);
      }
      if (is_portal(function)) {
        reached.insert(&function);
        leading_to_portal_.insert(&function);
      }
    }
    for (std::size_t next = 0; next < reached.size(); ++next) {
      for (CallInst* call : possible_tail_calls(*reached[next])) {
        calls_.push_back(call);
        for (Function* target : targets_of(*call)) {
          reached.insert(target);
        }
      }
    }
    for (std::size_t before = 0; before != leading_to_portal_.size();) {
      before = leading_to_portal_.size();
      for (const CallInst* call : links()) {
        leading_to_portal_.insert(call->getFunction());
      }
    }
  }

  /// The calls that lead from a portal to a portal.
  [[nodiscard]] SmallVector<CallInst*> links() const {
    return to_vector(make_filter_range(calls_, [&](const CallInst* call) {
      return any_of(targets_of(*call),
                    [&](const Function* each) { return leading_to_portal_.contains(each); });
    }));
  }

 private:
  [[nodiscard]] SmallVector<Function*> targets_of(const CallInst& call) const {
    Function* callee = call.getCalledFunction();
    return callee != nullptr ? SmallVector<Function*>{callee}
                             : indirect_targets_.lookup(call.getFunctionType());
  }

  DenseMap<FunctionType*, SmallVector<Function*>> indirect_targets_;
  SmallVector<CallInst*> calls_;
  SmallPtrSet<const Function*, 32> leading_to_portal_;
};

/// Gives the call a return of its own, directly behind it.
void make_tail_call(CallInst& call) {
  BasicBlock& block = *call.getParent();
  for (BasicBlock* successor : successors(&block)) {
    successor->removePredecessor(&block, true);
  }
  while (&block.back() != &call) {
    block.back().eraseFromParent();
  }
  ReturnInst::Create(call.getContext(), call.getType()->isVoidTy() ? nullptr : &call, &block)
      ->setDebugLoc(call.getDebugLoc());
  // LLVM makes a tail call whose result is in memory only if it is forced to, whereas g++ makes it
  // freely.
  const Function& caller = *block.getParent();
  const bool must = call.hasStructRetAttr() && call.getFunctionType() == caller.getFunctionType() &&
                    call.getCallingConv() == caller.getCallingConv() &&
                    call.getParamStructRetType(0) == caller.getParamStructRetType(0);
  call.setTailCallKind(must ? CallInst::TCK_MustTail : CallInst::TCK_Tail);
}

}  // namespace

void mark_tail_calls(Module& module) {
  std::map<std::tuple<FunctionType*, CallingConv::ID, void*>, std::uint32_t> numbers;
  const auto mark = [&](CallInst& call) {
    const auto key =
        std::tuple(call.getFunctionType(), call.getCallingConv(), passing_of(call).getRawPointer());
    const std::uint32_t number = numbers.try_emplace(key, numbers.size()).first->second;
    Constant* constant = ConstantInt::get(Type::getInt32Ty(module.getContext()), number);
    call.setMetadata(tail_call_mark,
                     MDNode::get(module.getContext(), {ConstantAsMetadata::get(constant)}));
  };
  for (CallInst* call : Chains(module).links()) {
    if (!call->isMustTailCall()) {
      make_tail_call(*call);
      mark(*call);
    }
  }
  for (Function& function : module) {
    for (BasicBlock& block : function) {
      if (CallInst* call = block.getTerminatingMustTailCall()) {
        mark(*call);
      }
    }
    if (!tail_calls_of(function).empty()) {
      EliminateUnreachableBlocks(function);
    }
  }
}

std::optional<std::uint32_t> tail_call_number(const CallBase& call) {
  const MDNode* mark = call.getMetadata(tail_call_mark);
  if (mark == nullptr) {
    return std::nullopt;
  }
  return mdconst::extract<ConstantInt>(mark->getOperand(0))->getZExtValue();
}

SmallVector<CallInst*> tail_calls_of(Function& function) {
  SmallVector<CallInst*> found;
  for (Instruction& instruction : instructions(function)) {
    if (auto* call = dyn_cast<CallInst>(&instruction); call != nullptr && tail_call_number(*call)) {
      found.push_back(call);
    }
  }
  return found;
}

}  // namespace weft::translator
