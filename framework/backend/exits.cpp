// The entries and the exits of a function of tier 2.
#include <llvm/Support/SaveAndRestore.h>

#include "backend/lowering.hpp"

namespace weft::backend {

using ir::Context;
using ir::Opcode;
using ir::Operation;
using ir::Word;
using llvm::BasicBlock;

// ---- Entries ------------------------------------------------------------------------------------

void Lowering::enter(ir::BlockId entry) {
  llvm::SmallVector<llvm::Value*> arguments;
  for (const auto& [index, parameter] : llvm::enumerate(trace_.blocks[entry].parameters)) {
    llvm::Value* word =
        index < ir::register_arguments ? function_->getArg(2 + index) : load(word_, slot(index));
    arguments.push_back(from_word(word, parameter.type()));
  }
  jump(entry, arguments);
}

void Lowering::require_room() {
  if (request_.locals_bytes == 0) {
    return;
  }
  llvm::Value* wanted = builder_.getInt64(request_.locals_bytes);
  BasicBlock* too_small = new_block();
  branch_off(builder_.CreateICmpULT(load(word_, room_, offsetof(ir::Room, bytes)), wanted), true,
             too_small, rarely);
  const llvm::IRBuilder<>::InsertPointGuard back(builder_);
  builder_.SetInsertPoint(too_small);
  builder_.CreateStore(wanted, plus(context_, offsetof(Context, room_wanted)));
  const llvm::SmallVector<llvm::Value*> arguments(make_pointer_range(function_->args()));
  llvm::CallInst* call = builder_.CreateCall(
      code_type_, load(pointer_, context_, offsetof(Context, make_room)), arguments);
  call->setCallingConv(llvm::CallingConv::PreserveNone);
  call->setTailCallKind(llvm::CallInst::TCK_MustTail);
  builder_.CreateRet(call);
}

void Lowering::lower_entries() {
  if (trace_.entry_count == 1) {
    enter(0);
    return;
  }
  llvm::Value* link = function_->getArg(function_->arg_size() - 1);
  llvm::SwitchInst* choice = builder_.CreateSwitch(
      load(builder_.getInt32Ty(), link, offsetof(ir::Link, entry)), new_block());
  builder_.SetInsertPoint(choice->getDefaultDest());
  builder_.CreateUnreachable();
  for (ir::BlockId entry = 0; entry < trace_.entry_count; ++entry) {
    builder_.SetInsertPoint(new_block());
    choice->addCase(builder_.getInt32(entry), builder_.GetInsertBlock());
    enter(entry);
  }
}

// ---- Exits --------------------------------------------------------------------------------------

void Lowering::fill_slots(Values values, std::size_t first) {
  for (std::size_t index = first; index < values.size(); ++index) {
    builder_.CreateStore(as_word(values[index]), slot(index));
  }
}

void Lowering::name_link(Word link) {
  builder_.CreateStore(address(link), plus(context_, offsetof(Context, link)));
}

llvm::CallInst* Lowering::call_link(llvm::Value* link, llvm::Value* room,
                                    llvm::ArrayRef<llvm::Value*> words) {
  llvm::SmallVector<llvm::Value*> arguments{context_, room};
  llvm::append_range(arguments, words);
  arguments.resize(code_type_->getNumParams() - 1, llvm::UndefValue::get(word_));
  arguments.push_back(link);
  llvm::CallInst* call =
      builder_.CreateCall(code_type_, load(pointer_, link, offsetof(ir::Link, code)), arguments);
  call->setCallingConv(llvm::CallingConv::PreserveNone);
  return call;
}

void Lowering::follow(llvm::Value* link, llvm::ArrayRef<llvm::Value*> words) {
  llvm::CallInst* call = call_link(link, room_, words);
  call->setTailCallKind(llvm::CallInst::TCK_MustTail);
  builder_.CreateRet(call);
}

llvm::SmallVector<llvm::Value*> Lowering::pass(Values values) {
  fill_slots(values, ir::register_arguments);
  llvm::SmallVector<llvm::Value*> words;
  for (std::size_t index = 0; index < std::min(values.size(), ir::register_arguments); ++index) {
    words.push_back(as_word(values[index]));
  }
  return words;
}

void Lowering::leave(Word link, Values values) { follow(address(link), pass(values)); }

BasicBlock* Lowering::shared_exit_path(Values values) {
  const llvm::IRBuilder<>::InsertPointGuard back(builder_);
  BasicBlock* rest = tail_call();
  for (const auto& [index, value] : llvm::enumerate(values)) {
    BasicBlock*& block = exit_paths_[{rest, value.bits(), value.type(), value.is_constant()}];
    if (block == nullptr) {
      builder_.SetInsertPoint(block = new_block());
      builder_.CreateStore(as_word(value), slot(index));
      builder_.CreateBr(rest);
    }
    rest = block;
  }
  return rest;
}

BasicBlock* Lowering::tail_call() {
  if (tail_call_ == nullptr) {
    const llvm::IRBuilder<>::InsertPointGuard back(builder_);
    builder_.SetInsertPoint(tail_call_ = new_block());
    llvm::SmallVector<llvm::Value*> words;
    for (std::size_t index = 0; index < ir::register_arguments; ++index) {
      words.push_back(load(word_, slot(index)));
    }
    follow(load(pointer_, context_, offsetof(Context, link)), words);
  }
  return tail_call_;
}

BasicBlock* Lowering::exit_block(const Operation& guard, Writes finish) {
  const llvm::IRBuilder<>::InsertPointGuard back(builder_);
  const llvm::SaveAndRestore calls_primitives(inlining_depth_, 0);
  BasicBlock* block = new_block();
  builder_.SetInsertPoint(block);
  for (const Operation& deferred : guard.snapshot->deferred) {
    for_each_part(deferred, [&](const Operation& part) { lower(part); });
  }
  finish();
  return block;
}

BasicBlock* Lowering::exit_of(const Operation& guard) {
  constexpr float frequently = 0.01F;
  BasicBlock*& block = exits_[guard.snapshot.get()];
  if (block != nullptr) {
    return block;
  }
  return block = exit_block(guard, [&] {
           if (guard.failure_rate > frequently) {
             leave(guard.address, guard.snapshot->values);
           } else {
             name_link(guard.address);
             builder_.CreateBr(shared_exit_path(guard.snapshot->values));
           }
         });
}

void Lowering::fail_on_purpose(const Operation& guard) {
  llvm::Value* counter = plus(context_, offsetof(Context, guards_until_failure));
  llvm::Value* left =
      builder_.CreateSub(load(builder_.getInt32Ty(), counter), builder_.getInt32(1));
  builder_.CreateStore(left, counter);
  BasicBlock* failure = exit_block(guard, [&] {
    fill_slots(guard.snapshot->values);
    return_outcome(address(guard.address), builder_.getInt64(0));
  });
  branch_off(builder_.CreateIsNull(left), true, failure, rarely);
}

void Lowering::lower_guard(const Operation& guard) {
  if (request_.fails_guards) {
    fail_on_purpose(guard);
  }
  if (guard.opcode == Opcode::Guard) {
    BasicBlock* exit = exit_of(guard);
    branch_unless_equal(guard, get(guard.left()), exit);
  } else if (request_.invalidated != nullptr) {
    BasicBlock* exit = exit_of(guard);
    llvm::Value* flag = load(builder_.getInt8Ty(), address(ir::word_of(request_.invalidated)));
    branch_off(builder_.CreateIsNotNull(flag), true, exit, rarely);
  }
}

}  // namespace weft::backend
