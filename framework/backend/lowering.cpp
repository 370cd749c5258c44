#include "backend/lowering.hpp"

#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/Module.h>

#include <algorithm>
#include <bit>

#include "backend/arithmetic.hpp"
#include "backend/listing.hpp"
#include "support/activity.hpp"
#include "target/llvm_hooks.hpp"

namespace weft::backend {

using ir::Context;
using ir::Opcode;
using ir::Operation;
using ir::Type;
using ir::Value;
using ir::Word;
using llvm::BasicBlock;

namespace {

bool is_near(Word address, Word base) {
  return target::is_short_offset(static_cast<std::int64_t>(address - base));
}

}  // namespace

Lowering::Lowering(const Request& request, llvm::Module& module, llvm::StringRef name)
    : request_(request),
      trace_(request.trace),
      builder_(module.getContext()),
      word_(builder_.getInt64Ty()),
      pointer_(builder_.getPtrTy()),
      pair_(llvm::StructType::get(pointer_, word_)),
      code_type_(code_type()),
      function_(llvm::Function::Create(code_type_, llvm::Function::ExternalLinkage, name, module)),
      context_(function_->getArg(0)),
      room_(function_->getArg(1)),
      variables_(trace_.variable_count),
      use_counts_(trace_.variable_count) {
  function_->setCallingConv(llvm::CallingConv::PreserveNone);
  function_->setDoesNotThrow();
  target::restrict_registers(*function_);
  function_->addFnAttr("no-jump-tables", "true");  // There are few entries, and the first is hot.
  if (!request.inspection.name.empty()) {
    add_line_table(*function_);
  }
}

void Lowering::run() {
  BasicBlock* start = new_block();
  for (const ir::Block& block : trace_.blocks) {
    builder_.SetInsertPoint(blocks_.emplace_back(new_block()));
    for (const Value parameter : block.parameters) {
      variables_[parameter.id()] = builder_.CreatePHI(type_of(parameter.type()), 2);
    }
    for (const Operation& operation : block.operations) {
      for_each_use(operation, [&](Value value) {
        if (value.is_variable()) {
          ++use_counts_[value.id()];
        }
      });
    }
  }
  builder_.SetInsertPoint(start);
  require_room();
  lower_entries();
  for (ir::BlockId id = 0; id < trace_.blocks.size(); ++id) {
    builder_.SetInsertPoint(blocks_[id]);
    lower_block(trace_.blocks[id].operations);
    ++line_;  // The heading of the next block is a line too.
  }
}

llvm::FunctionType* Lowering::code_type() {
  llvm::SmallVector<llvm::Type*> parameters{pointer_, pointer_};
  parameters.append(ir::register_arguments, word_);
  parameters.push_back(pointer_);
  return llvm::FunctionType::get(pair_, parameters, false);
}

// ---- Inspection ---------------------------------------------------------------------------------

void Lowering::begin_next_line() {
  ++line_;
  if (function_->getSubprogram() != nullptr) {
    builder_.SetCurrentDebugLocation(location_of_line(*function_, line_));
  }
}

void Lowering::announce_call() {
  if (const std::uint32_t unit = request_.inspection.sampled_unit) {
    const support::Activity activity{support::Activity::Kind::Call, line_, unit};
    builder_.CreateStore(builder_.getInt64(std::bit_cast<Word>(activity)),
                         plus(context_, request_.inspection.activity_offset));
  }
}

// ---- Values and memory --------------------------------------------------------------------------

BasicBlock* Lowering::new_block() {
  return BasicBlock::Create(builder_.getContext(), "", function_);
}

llvm::Type* Lowering::type_of(Type type) { return lower_type(builder_, type); }

llvm::Value* Lowering::get(Value value) {
  if (value.is_variable()) {
    return variables_[value.id()];
  }
  if (value.is_handle()) {
    return load(word_, address(value.bits()));
  }
  return builder_.CreateBitCast(builder_.getIntN(bit_width(value.type()), value.bits()),
                                type_of(value.type()));
}

llvm::Value* Lowering::as_word(Value value) {
  llvm::Type* bits = builder_.getIntNTy(bit_width(value.type()));
  return builder_.CreateZExt(builder_.CreateBitCast(get(value), bits), word_);
}

llvm::Value* Lowering::from_word(llvm::Value* word, Type type) {
  return builder_.CreateBitCast(builder_.CreateTrunc(word, builder_.getIntNTy(bit_width(type))),
                                type_of(type));
}

llvm::Value* Lowering::address(Word word) {
  if (request_.context != nullptr && is_near(word, ir::word_of(request_.context))) {
    return plus(context_, word - ir::word_of(request_.context));
  }
  return builder_.CreateIntToPtr(builder_.getInt64(word), pointer_);
}

llvm::Value* Lowering::plus(llvm::Value* pointer, Word offset) {
  return offset == 0 ? pointer : builder_.CreatePtrAdd(pointer, builder_.getInt64(offset));
}

llvm::Value* Lowering::slot(std::size_t index) {
  return plus(context_, offsetof(Context, slots) + (index * sizeof(Word)));
}

llvm::Value* Lowering::load(llvm::Type* type, llvm::Value* base, Word offset) {
  return builder_.CreateLoad(type, plus(base, offset));
}

llvm::Value* Lowering::address_of(const Operation& access) {
  if (access.left().is_constant()) {
    const Word word = access.left().bits() + access.offset;
    const std::optional<unsigned> thread_space = target::thread_address_space();
    if (thread_space && request_.thread_pointer != 0 && is_near(word, request_.thread_pointer)) {
      return builder_.CreateIntToPtr(builder_.getInt64(word - request_.thread_pointer),
                                     builder_.getPtrTy(*thread_space));
    }
    return address(word);
  }
  return plus(builder_.CreateIntToPtr(get(access.left()), pointer_), access.offset);
}

llvm::Type* Lowering::in_memory(Type type) {
  return is_float(type) ? type_of(type) : builder_.getIntNTy(8 * byte_size(type));
}

// ---- Control ------------------------------------------------------------------------------------

void Lowering::branch_off(llvm::Value* condition, bool when, BasicBlock* taken, float rate) {
  BasicBlock* rest = new_block();
  rest->moveAfter(builder_.GetInsertBlock());
  llvm::BranchInst* branch =
      builder_.CreateCondBr(condition, when ? taken : rest, when ? rest : taken);
  constexpr std::uint32_t whole = 100'000;
  const auto weight = static_cast<std::uint32_t>(whole * std::clamp(rate, rarely, 1 - rarely));
  const std::uint32_t if_true = when ? weight : whole - weight;
  branch->setMetadata(
      llvm::LLVMContext::MD_prof,
      llvm::MDBuilder(builder_.getContext()).createBranchWeights(if_true, whole - if_true));
  builder_.SetInsertPoint(rest);
}

void Lowering::branch_unless_equal(const Operation& check, llvm::Value* value,
                                   BasicBlock* failure) {
  if (check.left().type() == Type::I1) {
    branch_off(value, check.right().is(0), failure, check.failure_rate);
  } else {
    branch_off(builder_.CreateICmpEQ(value, get(check.right())), false, failure,
               check.failure_rate);
  }
}

BasicBlock* Lowering::rarely_if(llvm::Value* condition, Writes body) {
  BasicBlock* side = new_block();
  branch_off(condition, true, side, rarely);
  const llvm::IRBuilder<>::InsertPointGuard back_to_the_rest(builder_);
  BasicBlock* rest = builder_.GetInsertBlock();
  builder_.SetInsertPoint(side);
  body();
  return builder_.CreateBr(rest)->getParent();
}

llvm::Value* Lowering::either(llvm::Value* usual, BasicBlock* before, llvm::Value* rare,
                              BasicBlock* side) {
  llvm::PHINode* joined = builder_.CreatePHI(usual->getType(), 2);
  joined->addIncoming(usual, before);
  joined->addIncoming(rare, side);
  return joined;
}

void Lowering::jump(ir::BlockId target, llvm::ArrayRef<llvm::Value*> arguments) {
  for (const auto& [parameter, argument] : zip(trace_.blocks[target].parameters, arguments)) {
    cast<llvm::PHINode>(get(parameter))->addIncoming(argument, builder_.GetInsertBlock());
  }
  builder_.CreateBr(blocks_[target]);
}

void Lowering::return_outcome(llvm::Value* link, llvm::Value* result) {
  llvm::Value* outcome = builder_.CreateInsertValue(llvm::PoisonValue::get(pair_), link, 0);
  builder_.CreateRet(builder_.CreateInsertValue(outcome, result, 1));
}

// ---- Operations ---------------------------------------------------------------------------------

llvm::SmallVector<llvm::Value*> Lowering::get_all(Values values) {
  llvm::SmallVector<llvm::Value*> all;
  for (const Value value : values) {
    all.push_back(get(value));
  }
  return all;
}

llvm::Value* Lowering::lower_value(const Operation& operation) {
  switch (operation.opcode) {
    case Opcode::Load:
      return builder_.CreateTruncOrBitCast(
          builder_.CreateAlignedLoad(
              in_memory(operation.type()), address_of(operation), llvm::Align(1),
              operation.alias == ir::shared_memory || operation.flags.has(ir::Flag::Volatile)),
          type_of(operation.type()));
    case Opcode::Local:
      return builder_.CreatePtrToInt(plus(room_, sizeof(ir::Room) + operation.offset), word_);
    case Opcode::Call:
    case Opcode::CallPortal: return lower_call(operation);
    case Opcode::Result:
      return operation.offset == 0
                 ? get(operation.left())
                 : from_word(calls_[operation.left().id()].words.at(operation.offset),
                             operation.type());
    case Opcode::Thrown:
      return builder_.CreatePtrToInt(calls_[operation.left().id()].exception, word_);
    default:
      return lower_pure(builder_, operation.opcode, operation.type(),
                        get_all(values_of(operation)));
  }
}

void Lowering::lower_block(Operations rest) {
  while (!rest.empty()) {
    begin_next_line();
    const std::size_t length = length_of_tested_guard(rest);
    if (length == 0) {
      lower(rest.front());
    } else {
      line_ += length - 2;
      begin_next_line();
      lower_tested_guard(rest.front(), rest[length - 1], rest.drop_front(length));
    }
    rest = rest.drop_front(std::max<std::size_t>(length, 1));
  }
}

void Lowering::lower(const Operation& operation) {
  switch (operation.opcode) {
    case Opcode::Store:
      builder_.CreateAlignedStore(
          builder_.CreateZExtOrBitCast(get(operation.right()), in_memory(operation.right().type())),
          address_of(operation), llvm::Align(1), operation.flags.has(ir::Flag::Volatile));
      break;
    case Opcode::Thaw: lower_thaw(operation); break;
    case Opcode::CheckClasses: lower_check_of_classes(operation); break;
    case Opcode::Fence: lower_fence(operation); break;
    case Opcode::Assume:
    case Opcode::Nested: break;
    case Opcode::Guard:
    case Opcode::GuardValid: lower_guard(operation); break;
    case Opcode::Branch:
      branch_unless_equal(operation, get(operation.left()), blocks_[operation.target]);
      break;
    case Opcode::Jump: jump(operation.target, get_all(values_of(operation))); break;
    case Opcode::Leave: leave(operation.address, values_of(operation)); break;
    case Opcode::Dispatch:
      follow(builder_.CreateIntToPtr(get(operation.left()), pointer_),
             pass(values_of(operation).drop_front()));
      break;
    case Opcode::Finish:
      fill_slots(values_of(operation), 1);
      return_outcome(llvm::Constant::getNullValue(pointer_), operation.arguments.empty()
                                                                 ? builder_.getInt64(0)
                                                                 : as_word(operation.left()));
      break;
    default: {
      llvm::Value* value = lower_value(operation);
      variables_[operation.result.id()] = value;
    }
  }
}

}  // namespace weft::backend
