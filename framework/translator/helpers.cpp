#include "translator/helpers.hpp"

#include <llvm/IR/Module.h>

#include "translator/exceptions.hpp"
#include "translator/hints.hpp"
#include "translator/words.hpp"
#include "weft/detail/catching.hpp"

namespace weft::translator {
namespace {

using namespace llvm;

Function* new_helper(const Twine& name, Type* result, ArrayRef<Type*> parameters,
                     const Function& model) {
  auto* module = const_cast<Module*>(model.getParent());
  Function* helper = Function::Create(FunctionType::get(result, parameters, false),
                                      GlobalValue::InternalLinkage, name, module);
  helper->addFnAttr(annotation::dont_look_inside);
  helper->setDoesNotThrow();
  helper->setUWTableKind(UWTableKind::Default);
  for (const char* key : {"target-cpu", "target-features", "min-legal-vector-width"}) {
    if (model.hasFnAttribute(key)) {
      helper->addFnAttr(model.getFnAttribute(key));
    }
  }
  BasicBlock::Create(model.getContext(), "", helper);
  return helper;
}

/// Invokes `callee`, and adds a landing pad that stops every exception without catching it.
InvokeInst* invoke_and_stop(IRBuilder<>& builder, FunctionCallee callee, ArrayRef<Value*> arguments,
                            ArrayRef<Constant*> types = {}) {
  Function* function = builder.GetInsertBlock()->getParent();
  function->setPersonalityFn(
      cast<Constant>(function->getParent()
                         ->getOrInsertFunction("__gxx_personality_v0",
                                               FunctionType::get(builder.getInt32Ty(), true))
                         .getCallee()));
  BasicBlock* returned = BasicBlock::Create(builder.getContext(), "", function);
  BasicBlock* threw = BasicBlock::Create(builder.getContext(), "", function);
  InvokeInst* invoke = builder.CreateInvoke(callee, returned, threw, arguments);
  LandingPadInst* pad = IRBuilder<>(threw).CreateLandingPad(
      StructType::get(builder.getPtrTy(), builder.getInt32Ty()), 1);
  for (Constant* type : types) {
    pad->addClause(type);
  }
  pad->addClause(Constant::getNullValue(builder.getPtrTy()));
  builder.SetInsertPoint(returned);
  return invoke;
}

}  // namespace

AttributeList passing_of(const CallBase& call) {
  AttributeList passing;
  LLVMContext& context = call.getContext();
  for (unsigned index = 0; index < call.arg_size(); ++index) {
    AttrBuilder kept(context);
    for (const auto kind : {Attribute::ZExt, Attribute::SExt, Attribute::InReg, Attribute::Nest}) {
      if (call.paramHasAttr(index, kind)) {
        kept.addAttribute(kind);
      }
    }
    if (Type* type = call.getParamStructRetType(index)) {
      kept.addStructRetAttr(type);
    }
    if (Type* type = call.getParamByValType(index)) {
      kept.addByValAttr(type).addAlignmentAttr(call.getParamAlign(index));
    }
    passing = passing.addParamAttributes(context, index, kept);
  }
  return passing;
}

Function* write_thunk(const CallBase& call, AttributeList passing) {
  IRBuilder<> builder(call.getContext());
  Type* pointer = builder.getPtrTy();
  Function* thunk = new_helper("weft.thunk", pointer, {pointer, pointer}, *call.getFunction());
  builder.SetInsertPoint(&thunk->getEntryBlock());

  WordCursor cursor(builder, thunk->getArg(1));
  SmallVector<Value*> arguments;
  for (const Value* argument : call.args()) {
    arguments.push_back(cursor.read(argument->getType()));
  }
  InvokeInst* invoke =
      invoke_and_stop(builder, {call.getFunctionType(), thunk->getArg(0)}, arguments);
  invoke->setCallingConv(call.getCallingConv());
  invoke->setAttributes(passing);
  if (!invoke->getType()->isVoidTy()) {
    WordCursor(builder, thunk->getArg(1)).write(invoke);
  }
  builder.CreateRet(Constant::getNullValue(pointer));

  builder.SetInsertPoint(invoke->getUnwindDest());
  builder.CreateRet(builder.CreateExtractValue(invoke->getLandingPadInst(), 0));
  return thunk;
}

void outline(Instruction& instruction) {
  SmallVector<Use*> inputs;
  SmallVector<Value*> arguments;
  SmallVector<Type*> types;
  for (Use& operand : instruction.operands()) {
    if (isa<Instruction, Argument>(operand)) {
      inputs.push_back(&operand);
      arguments.push_back(operand);
      types.push_back(operand->getType());
    }
  }
  const auto* call = dyn_cast<CallInst>(&instruction);
  const bool is_named = call != nullptr && call->getCalledFunction() != nullptr;
  Function* helper = new_helper(Twine("weft.") + (is_named ? call->getCalledFunction()->getName()
                                                           : instruction.getOpcodeName()),
                                instruction.getType(), types, *instruction.getFunction());
  if (!instruction.mayReadOrWriteMemory() && !instruction.mayHaveSideEffects()) {
    helper->setDoesNotAccessMemory();
  }

  IRBuilder<> builder(&instruction);
  instruction.replaceAllUsesWith(builder.CreateCall(helper, arguments));
  instruction.removeFromParent();
  instruction.setDebugLoc({});
  instruction.dropDbgRecords();
  instruction.dropUnknownNonDebugMetadata(LLVMContext::MD_tbaa);
  for (const auto& [input, parameter] : zip(inputs, helper->args())) {
    input->set(&parameter);
  }
  IRBuilder<> body(&helper->getEntryBlock());
  body.Insert(&instruction);
  body.CreateRet(instruction.getType()->isVoidTy() ? nullptr : &instruction);
}

unsigned Matchers::number_of(Value* type) {
  return numbers_.try_emplace(type, numbers_.size() + 1).first->second;
}

Function* Matchers::write(const LandingPadInst& pad, Module& module) {
  SmallVector<Constant*> types;
  for (unsigned index = 0; index < pad.getNumClauses() && !pad.getClause(index)->isNullValue();
       ++index) {
    types.push_back(pad.getClause(index));
  }
  if (types.empty()) {
    return nullptr;
  }
  Function* by_raising = write_by_raising(types, *pad.getFunction());
  Function* by_types = stand_in_for("the personality", module);
  if (by_types == nullptr) {
    return by_raising;
  }
  IRBuilder<> builder(module.getContext());
  Function* matcher =
      new_helper("weft.match", builder.getInt32Ty(), {builder.getPtrTy()}, *pad.getFunction());
  matcher->removeFnAttr(annotation::dont_look_inside);
  const auto new_block = [&] { return BasicBlock::Create(builder.getContext(), "", matcher); };
  BasicBlock* in_doubt = new_block();
  builder.SetInsertPoint(in_doubt);
  builder.CreateRet(builder.CreateCall(by_raising, {matcher->getArg(0)}));

  builder.SetInsertPoint(&matcher->getEntryBlock());
  for (Constant* type : types) {
    BasicBlock* caught = new_block();
    BasicBlock* next = new_block();
    IRBuilder<>(caught).CreateRet(builder.getInt32(number_of(type)));
    SwitchInst* answer =
        builder.CreateSwitch(builder.CreateCall(by_types, {matcher->getArg(0), type}), in_doubt);
    answer->addCase(builder.getInt32(detail::CatchesSurely), caught);
    answer->addCase(builder.getInt32(detail::CatchesNot), next);
    builder.SetInsertPoint(next);
  }
  builder.CreateRet(builder.getInt32(0));
  return matcher;
}

Function* Matchers::write_by_raising(ArrayRef<Constant*> types, const Function& model) {
  IRBuilder<> builder(model.getContext());
  Type* number = builder.getInt32Ty();
  Function* matcher = new_helper("weft.match_by_raising", number, {builder.getPtrTy()}, model);
  builder.SetInsertPoint(&matcher->getEntryBlock());
  const InvokeInst* invoke =
      invoke_and_stop(builder,
                      matcher->getParent()->getOrInsertFunction("_Unwind_Resume_or_Rethrow", number,
                                                                builder.getPtrTy()),
                      {matcher->getArg(0)}, types);
  builder.CreateUnreachable();

  builder.SetInsertPoint(invoke->getUnwindDest());
  Value* selector = builder.CreateExtractValue(invoke->getLandingPadInst(), 1);
  Value* result = builder.getInt32(0);
  for (Constant* type : types) {
    Value* wanted = builder.CreateIntrinsic(Intrinsic::eh_typeid_for, {type->getType()}, {type});
    result = builder.CreateSelect(builder.CreateICmpEQ(selector, wanted),
                                  builder.getInt32(number_of(type)), result);
  }
  builder.CreateRet(result);
  return matcher;
}

}  // namespace weft::translator
