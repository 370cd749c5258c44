#include "translator/exceptions.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Local.h>

#include "translator/hints.hpp"

namespace weft::translator {
namespace {

using namespace llvm;

/// A `resume` becomes the jitcode that hands an exception to the caller.
void resume_instead(CallBase& raise) {
  IRBuilder<> builder(&raise);
  Type* pair = StructType::get(builder.getPtrTy(), builder.getInt32Ty());
  Value* exception =
      builder.CreateInsertValue(Constant::getNullValue(pair), raise.getArgOperand(0), 0);
  BasicBlock* block = raise.getParent();
  const DebugLoc line = raise.getDebugLoc();
  changeToUnreachable(&raise);
  block->getTerminator()->eraseFromParent();
  IRBuilder<>(block).CreateResume(exception)->setDebugLoc(line);
}

SmallVector<CallBase*> calls_of_library(Function& function) {
  SmallVector<CallBase*> calls;
  for (Instruction& instruction : instructions(function)) {
    auto* call = dyn_cast<CallBase>(&instruction);
    if (call != nullptr && call->getCalledFunction() != nullptr &&
        call->getCalledFunction()->isDeclaration()) {
      calls.push_back(call);
    }
  }
  return calls;
}

}  // namespace

Function* stand_in_for(StringRef name, Module& module) {
  const auto found = find_if(module, [&](const Function& each) {
    return is_stand_in(each) &&
           each.getFnAttribute(annotation::stands_in_for).getValueAsString() == name;
  });
  return found != module.end() ? &*found : nullptr;
}

bool is_stand_in(const Function& function) {
  return function.hasFnAttribute(annotation::stands_in_for);
}

void use_stand_ins(Function& copy) {
  for (CallBase* call : calls_of_library(copy)) {
    const StringRef name = call->getCalledFunction()->getName();
    if (is_stand_in(copy)) {
      if (name == "_Unwind_Resume_or_Rethrow") {
        resume_instead(*call);
        return;  // That has removed the calls behind it.
      }
    } else if (Function* stand_in =
                   name.starts_with("__cxa_") ? stand_in_for(name, *copy.getParent()) : nullptr) {
      call->setCalledFunction(stand_in);
      call->setCallingConv(stand_in->getCallingConv());
    }
  }
}

Function* destructor_passed_by(const CallBase& call) {
  return is_stand_in(*call.getCalledFunction()) && !call.arg_empty()
             ? dyn_cast<Function>(call.getArgOperand(call.arg_size() - 1))
             : nullptr;
}

bool ends_in_throw(const Function& function) {
  SetVector<const Function*> ends;
  ends.insert(&function);
  for (std::size_t next = 0; next < ends.size(); ++next) {
    if (is_stand_in(*ends[next]) ||
        is_contained({"__cxa_throw", "__cxa_rethrow"}, ends[next]->getName())) {
      return true;
    }
    for (const Instruction& instruction : instructions(*ends[next])) {
      const auto* call = dyn_cast<CallBase>(&instruction);
      if (call != nullptr && call->doesNotReturn() && call->getCalledFunction() != nullptr) {
        ends.insert(call->getCalledFunction());
      }
    }
  }
  return false;
}

}  // namespace weft::translator
