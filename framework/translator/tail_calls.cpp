#include "translator/tail_calls.hpp"

#include <llvm/Analysis/CaptureTracking.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "translator/hints.hpp"

namespace weft::translator {
namespace {

using namespace llvm;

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
    next = skip_lifetime_markers(last->getFirstNonPHI());
  }
  const auto* exit = dyn_cast<ReturnInst>(next);
  if (exit == nullptr || exit->getReturnValue() == nullptr) {
    return exit != nullptr;
  }
  const Value* result = exit->getReturnValue();
  return (last == call.getParent() ? result : result->DoPHITranslation(last, call.getParent())) ==
         &call;
}

bool passes_like_its_caller(const CallInst& call) {
  const Function& caller = *call.getFunction();
  const auto agrees_on = [&](Attribute::AttrKind kind) {
    return call.hasRetAttr(kind) == caller.hasRetAttribute(kind);
  };
  return call.getFunctionType() == caller.getFunctionType() && !caller.isVarArg() &&
         call.getCallingConv() == caller.getCallingConv() && !call.hasByValArgument() &&
         none_of(caller.args(), [](const Argument& each) { return each.hasByValAttr(); }) &&
         call.hasStructRetAttr() == caller.hasStructRetAttr() &&
         (!call.hasStructRetAttr() ||
          call.getParamStructRetType(0) == caller.getParamStructRetType(0)) &&
         agrees_on(Attribute::ZExt) && agrees_on(Attribute::SExt);
}

bool may_lend_out_locals(Function& function) {
  return any_of(instructions(function), [](const Instruction& each) {
    return isa<AllocaInst>(each) && PointerMayBeCaptured(&each, true, true);
  });
}

bool is_given_a_local(const CallInst& call) {
  return any_of(call.args(), [](const Value* argument) {
    SmallVector<const Value*> objects;
    getUnderlyingObjects(argument, objects, nullptr, 0);
    return any_of(objects, IsaPred<AllocaInst>);
  });
}

/// Those that are tail calls, or that an optimizer would make so.
SmallVector<CallInst*> possible_tail_calls(Function& function) {
  if (function.callsFunctionThatReturnsTwice() || may_lend_out_locals(function) ||
      function.getFnAttribute("disable-tail-calls").getValueAsBool()) {
    return tail_calls_of(function);
  }
  SmallVector<CallInst*> found;
  for (Instruction& instruction : instructions(function)) {
    auto* call = dyn_cast<CallInst>(&instruction);
    if (call != nullptr && !call->isNoTailCall() && !call->isInlineAsm() && !marker_of(*call) &&
        call->getIntrinsicID() == Intrinsic::not_intrinsic && passes_like_its_caller(*call) &&
        is_in_tail_position(*call) && !is_given_a_local(*call)) {
      found.push_back(call);
    }
  }
  return found;
}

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
  call.setTailCallKind(CallInst::TCK_MustTail);
}

}  // namespace

SmallVector<CallInst*> tail_calls_of(Function& function) {
  SmallVector<CallInst*> found;
  for (BasicBlock& block : function) {
    if (CallInst* call = block.getTerminatingMustTailCall()) {
      found.push_back(call);
    }
  }
  return found;
}

// All the functions of a chain have one type, and that is all that an indirect call tells of them.
void mark_implicit_tail_calls(Module& module) {
  SmallPtrSet<FunctionType*, 2> handler_types;
  for (Function& function : module) {
    if (is_portal(function) && !possible_tail_calls(function).empty()) {
      handler_types.insert(function.getFunctionType());
    }
  }
  for (Function& function : module) {
    if (handler_types.contains(function.getFunctionType()) && !function.isDeclaration()) {
      for (CallInst* call : possible_tail_calls(function)) {
        make_tail_call(*call);
      }
      EliminateUnreachableBlocks(function);
    }
  }
}

}  // namespace weft::translator
