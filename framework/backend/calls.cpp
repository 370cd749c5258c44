// Calls of C++, of portals and of the run time.
#include "backend/lowering.hpp"
#include "ir/primitive.hpp"

namespace weft::backend {

using ir::Context;
using ir::Flag;
using ir::Opcode;
using ir::Operation;
using ir::Value;
using ir::Word;
using llvm::BasicBlock;

namespace {

bool suits_rare_call(const Operation& call) {
  return call.arguments.size() <= 4 && !is_float(call.type()) &&
         std::ranges::none_of(call.arguments, ir::is_float, &Value::type);
}

}  // namespace

llvm::Value* Lowering::call_runtime(Word service, llvm::Type* result,
                                    llvm::ArrayRef<llvm::Value*> more) {
  llvm::SmallVector<llvm::Value*> arguments{context_};
  llvm::append_range(arguments, more);
  return call(result, load(pointer_, context_, service), arguments);
}

llvm::CallInst* Lowering::call(llvm::Type* result, llvm::Value* target,
                               llvm::ArrayRef<llvm::Value*> arguments) {
  llvm::SmallVector<llvm::Type*> types;
  for (const llvm::Value* argument : arguments) {
    types.push_back(argument->getType());
  }
  announce_call();
  return builder_.CreateCall(llvm::FunctionType::get(result, types, false), target, arguments);
}

llvm::Value* Lowering::stack_segment() {
  return load(pointer_, room_, offsetof(ir::Room, segment));
}

void Lowering::set_busy(bool is_busy) {
  builder_.CreateStore(builder_.getInt8(is_busy ? 1 : 0),
                       plus(context_, offsetof(Context, is_busy)),
                       /*isVolatile=*/true);
}

void Lowering::before_native_code() {
  set_busy(false);
  llvm::Value* segment = stack_segment();
  builder_.CreateStore(builder_.CreateStackSave(),
                       plus(segment, offsetof(ir::StackSegment, bottom)));
  builder_.CreateStore(address(ir::word_of(request_.unit)),
                       plus(segment, offsetof(ir::StackSegment, innermost_unit)));
}

void Lowering::after_native_code(const Operation& call) {
  if (call.flags.has(Flag::Reenters)) {
    set_busy(true);
  }
  if (may_run_unseen_code(call)) {
    llvm::Value* epoch = plus(context_, offsetof(Context, epoch));
    builder_.CreateStore(builder_.CreateAdd(load(word_, epoch), builder_.getInt64(1)), epoch);
  }
  if (!call.flags.has(Flag::Invalidates) && call.opcode != Opcode::Fence) {
    return;
  }
  llvm::Value* flag = load(builder_.getInt8Ty(), context_, offsetof(Context, has_remote_writes));
  rarely_if(builder_.CreateIsNotNull(flag),
            [&] { call_runtime(offsetof(Context, take_remote_writes), builder_.getVoidTy(), {}); });
}

llvm::Value* Lowering::call_rarely(llvm::Value* target, llvm::ArrayRef<llvm::Value*> words) {
  llvm::SmallVector<llvm::Value*> arguments(words);
  arguments.resize(3, llvm::UndefValue::get(word_));
  arguments.push_back(target);
  llvm::CallInst* made =
      call(word_, load(pointer_, context_, offsetof(Context, call_rarely)), arguments);
  made->setCallingConv(llvm::CallingConv::PreserveAll);
  return made;
}

Lowering::Returned Lowering::call_directly(const Operation& operation) {
  llvm::SmallVector<llvm::Value*> arguments;
  for (const Value argument : llvm::drop_begin(operation.arguments)) {
    arguments.push_back(is_float(argument.type()) ? get(argument) : as_word(argument));
  }
  llvm::Value* target = builder_.CreateIntToPtr(get(operation.left()), pointer_);
  llvm::Value* result =
      is_on_slow_path_ && suits_rare_call(operation)
          ? from_word(call_rarely(target, arguments), operation.type())
          : call(operation.size == 0 ? builder_.getVoidTy() : type_of(operation.type()), target,
                 arguments);
  variables_[operation.result.id()] = operation.size == 0 ? builder_.getFalse() : result;
  return {.exception = llvm::Constant::getNullValue(pointer_)};
}

Lowering::Returned Lowering::call_through_thunk(const Operation& operation) {
  const std::size_t words = operation.arguments.size() + ir::most_results;
  if (thunk_values_ == nullptr || words > thunk_capacity_) {
    BasicBlock& start = function_->getEntryBlock();
    thunk_capacity_ = 2 * words;
    thunk_values_ = llvm::IRBuilder<>(&start, start.begin())
                        .CreateAlloca(llvm::ArrayType::get(word_, thunk_capacity_));
  }
  for (std::size_t index = 1; index < operation.arguments.size(); ++index) {
    builder_.CreateStore(as_word(operation.arguments[index]),
                         plus(thunk_values_, (index - 1) * sizeof(Word)));
  }
  Returned returned;
  returned.exception =
      call(pointer_, address(operation.address), {get(operation.left()), thunk_values_});
  for (std::size_t index = 0; index < operation.size; ++index) {
    returned.words.at(index) = load(word_, thunk_values_, index * sizeof(Word));
  }
  return returned;
}

Lowering::Returned Lowering::call_function(const Operation& operation) {
  if (operation.flags.has(Flag::Reenters)) {
    before_native_code();
  }
  const Returned returned =
      operation.flags.has(Flag::Direct) ? call_directly(operation) : call_through_thunk(operation);
  after_native_code(operation);
  return returned;
}

Lowering::Returned Lowering::call_conditionally(const Operation& operation) {
  BasicBlock* before = builder_.GetInsertBlock();
  llvm::Value* exception = nullptr;
  BasicBlock* side =
      rarely_if(get(operation.right()), [&] { exception = call_function(operation).exception; });
  return {.exception = either(llvm::Constant::getNullValue(pointer_), before, exception, side)};
}

Lowering::Returned Lowering::call_portal(const Operation& operation) {
  llvm::Value* empty_room = plus(stack_segment(), offsetof(ir::StackSegment, empty_room));
  llvm::Value* outcome =
      operation.address != 0
          ? call_link(address(operation.address), empty_room, pass(values_of(operation)))
          : call_link(builder_.CreateIntToPtr(get(operation.left()), pointer_), empty_room,
                      pass(values_of(operation).drop_front()));
  llvm::Value* link = builder_.CreateExtractValue(outcome, 0);
  llvm::Value* result = builder_.CreateExtractValue(outcome, 1);

  BasicBlock* before = builder_.GetInsertBlock();
  llvm::Value* exception = nullptr;
  llvm::Value* late_result = nullptr;
  BasicBlock* side = rarely_if(builder_.CreateIsNotNull(link), [&] {
    llvm::Value* completion =
        call_runtime(offsetof(Context, complete_call), pair_, {stack_segment(), link});
    exception = builder_.CreateExtractValue(completion, 0);
    late_result = builder_.CreateExtractValue(completion, 1);
  });
  Returned returned;
  returned.exception = either(llvm::Constant::getNullValue(pointer_), before, exception, side);
  returned.words[0] = either(result, before, late_result, side);
  for (std::size_t index = 1; index < operation.size; ++index) {
    returned.words.at(index) = load(word_, slot(index));
  }
  return returned;
}

llvm::Value* Lowering::lower_call(const Operation& operation) {
  if (role_of(&operation) == ir::Role::Unbox && variables_[operation.result.id()] != nullptr) {
    return get(operation.result);  // `lower_tested_guard` has unboxed it already.
  }
  if (is_inlined(operation)) {
    return inline_primitive(operation);
  }
  Returned& returned = calls_[operation.result.id()];
  if (operation.opcode == Opcode::CallPortal) {
    returned = call_portal(operation);
  } else if (operation.flags.has(Flag::Conditional)) {
    returned = call_conditionally(operation);
  } else {
    returned = call_function(operation);
  }
  if (operation.size == 0) {
    return llvm::Constant::getNullValue(type_of(operation.type()));
  }
  return returned.words[0] != nullptr ? from_word(returned.words[0], operation.type())
                                      : get(operation.result);
}

void Lowering::lower_check_of_classes(const Operation& check) {
  llvm::Value* is_due =
      builder_.CreateICmpNE(load(word_, address(check.address), offsetof(ir::ClassCheck, epoch)),
                            load(word_, context_, offsetof(Context, epoch)));
  rarely_if(is_due, [&] {
    call_rarely(load(pointer_, context_, offsetof(Context, check_classes)),
                {builder_.CreatePtrToInt(context_, word_), builder_.getInt64(check.address)});
  });
}

void Lowering::lower_fence(const Operation& fence) {
  builder_.CreateFence(static_cast<ir::Ordering>(fence.size) == ir::Ordering::Sequential
                           ? llvm::AtomicOrdering::SequentiallyConsistent
                           : llvm::AtomicOrdering::AcquireRelease);
  after_native_code(fence);
}

void Lowering::lower_thaw(const Operation& thaw) {
  llvm::Value* owner = get(thaw.left());
  llvm::Value* index =
      builder_.CreateAnd(builder_.CreateLShr(owner, ir::WatchFilter::shift), ir::WatchFilter::mask);
  llvm::Value* count = builder_.CreateIntToPtr(
      builder_.CreateAdd(index, builder_.getInt64(ir::word_of(request_.watch_filter))), pointer_);
  rarely_if(builder_.CreateIsNotNull(load(builder_.getInt8Ty(), count)), [&] {
    call_runtime(offsetof(Context, thaw), builder_.getVoidTy(),
                 {owner, builder_.getInt32(thaw.origin.source)});
  });
}

}  // namespace weft::backend
