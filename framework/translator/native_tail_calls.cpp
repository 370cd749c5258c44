#include "translator/native_tail_calls.hpp"

#include "jitcode/hooks.hpp"
#include "translator/helpers.hpp"
#include "translator/tail_calls.hpp"
#include "translator/words.hpp"

namespace weft::translator {

using namespace llvm;

NativeTailCalls::NativeTailCalls(Function& portal, bool is_continuation) : portal_(portal) {
  const SmallVector<CallInst*> own_calls = tail_calls_of(portal);
  if (own_calls.empty()) {
    return;
  }
  const auto kind = is_continuation ? CallInst::TCK_None : CallInst::TCK_Tail;
  for (Function& handler : *portal.getParent()) {
    for (const CallInst* call : tail_calls_of(handler)) {
      if (call->getType() == portal.getReturnType()) {
        signatures_.try_emplace(
            *tail_call_number(*call),
            Signature{call->getFunctionType(), call->getCallingConv(), passing_of(*call), kind});
      }
    }
  }
  for (CallInst* call : own_calls) {
    if (is_continuation) {
      call->setTailCall(false);
    } else if (call->isMustTailCall()) {
      signatures_.at(*tail_call_number(*call)).kind = CallInst::TCK_MustTail;
    }
    pass_on_own_result(*call);
  }
}

/// LLVM makes a tail call only of one that it can see returns as its caller does. The address of a
/// result in memory has become a red, which it would take for that of a local.
void NativeTailCalls::pass_on_own_result(CallInst& call) const {
  for (const Attribute::AttrKind extension : {Attribute::ZExt, Attribute::SExt}) {
    if (portal_.hasRetAttribute(extension)) {
      call.addRetAttr(extension);
    }
  }
  if (call.hasStructRetAttr() && portal_.hasStructRetAttr()) {
    call.setArgOperand(0, portal_.getArg(0));
  }
}

std::size_t NativeTailCalls::most_words() const {
  std::size_t most = 0;
  for (const auto& [number, signature] : signatures_) {
    std::size_t words = 1;
    for (Type* parameter : signature.type->params()) {
      words += parts_of(parameter, portal_.getDataLayout()).size();
    }
    most = std::max(most, words);
  }
  return most;
}

void NativeTailCalls::add_cases(SwitchInst& choice, Value* values) const {
  for (const auto& [number, signature] : signatures_) {
    IRBuilder<> builder(BasicBlock::Create(portal_.getContext(), "", &portal_));
    builder.SetCurrentDebugLocation(choice.getDebugLoc());
    choice.addCase(builder.getInt32(jitcode::portal_tail_calls(number)), builder.GetInsertBlock());
    WordCursor cursor(builder, values);
    Value* callee = cursor.read(builder.getPtrTy());
    SmallVector<Value*> arguments;
    for (Type* parameter : signature.type->params()) {
      arguments.push_back(cursor.read(parameter));
    }
    CallInst* call = builder.CreateCall(signature.type, callee, arguments);
    call->setCallingConv(signature.convention);
    call->setAttributes(signature.passing);
    call->setTailCallKind(signature.kind);
    pass_on_own_result(*call);
    builder.CreateRet(call->getType()->isVoidTy() ? nullptr : call);
  }
}

}  // namespace weft::translator
