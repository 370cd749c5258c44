#include "backend/lowering.hpp"

#include <llvm/IR/MDBuilder.h>
#include <llvm/Support/SaveAndRestore.h>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <map>

#include "backend/arithmetic.hpp"
#include "backend/listing.hpp"
#include "ir/primitive.hpp"

namespace weft::backend {
namespace {

using ir::Context;
using ir::Flag;
using ir::Opcode;
using ir::Operation;
using ir::Type;
using ir::Value;
using ir::Word;
using llvm::BasicBlock;

constexpr float rarely = 1e-4F;
constexpr float frequently = 0.01F;
constexpr unsigned thread_segment = 257;  // LLVM's address space for x86's fs.

bool is_near(Word address, Word base) {
  return llvm::isInt<31>(static_cast<std::int64_t>(address - base));
}

class Lowering {
 public:
  Lowering(const Request& request, llvm::Module& module, llvm::StringRef name)
      : request_(request),
        trace_(request.trace),
        builder_(module.getContext()),
        word_(builder_.getInt64Ty()),
        pointer_(builder_.getPtrTy()),
        pair_(llvm::StructType::get(pointer_, word_)),
        code_type_(llvm::FunctionType::get(pair_, {pointer_, pointer_, word_, word_, word_, word_},
                                           false)),
        function_(
            llvm::Function::Create(code_type_, llvm::Function::ExternalLinkage, name, module)),
        context_(function_->getArg(0)),
        locals_(function_->getArg(1)),
        variables_(trace_.variable_count) {
    function_->setDoesNotThrow();
    function_->addFnAttr("no-jump-tables", "true");  // There are few entries, and the first is hot.
    if (!request.inspection.name.empty()) {
      add_line_table(*function_);
    }
  }

  void run() {
    BasicBlock* start = new_block();
    for (const ir::Block& block : trace_.blocks) {
      builder_.SetInsertPoint(blocks_.emplace_back(new_block()));
      for (const Value parameter : block.parameters) {
        variables_[parameter.id()] = builder_.CreatePHI(type_of(parameter.type()), 2);
      }
    }
    builder_.SetInsertPoint(start);
    lower_entries();
    for (ir::BlockId id = 0; id < trace_.blocks.size(); ++id) {
      builder_.SetInsertPoint(blocks_[id]);
      for (const Operation& operation : trace_.blocks[id].operations) {
        begin_next_line();
        lower(operation);
      }
      ++line_;  // The next heading.
    }
  }

 private:
  /// The results of a call, as words, and what it threw.
  struct Returned {
    std::array<llvm::Value*, ir::most_results> words{};
    llvm::Value* exception = nullptr;
  };

  // ---- Inspection ----

  void begin_next_line() {
    ++line_;
    if (function_->getSubprogram() != nullptr) {
      builder_.SetCurrentDebugLocation(location_of_line(*function_, line_));
    }
  }

  void announce_call() {
    if (const std::uint32_t unit = request_.inspection.sampled_unit) {
      const ir::Activity activity{ir::Activity::Kind::Call, line_, unit};
      builder_.CreateStore(builder_.getInt64(std::bit_cast<Word>(activity)),
                           plus(context_, offsetof(Context, activity)));
    }
  }

  // ---- Values and memory ----

  BasicBlock* new_block() { return BasicBlock::Create(builder_.getContext(), "", function_); }
  llvm::Type* type_of(Type type) { return lower_type(builder_, type); }

  llvm::Value* get(Value value) {
    if (value.is_variable()) {
      return variables_[value.id()];
    }
    if (value.is_handle()) {
      return load(word_, address(value.bits()));
    }
    return builder_.CreateBitCast(builder_.getIntN(bit_width(value.type()), value.bits()),
                                  type_of(value.type()));
  }

  llvm::Value* as_word(Value value) {
    llvm::Type* bits = builder_.getIntNTy(bit_width(value.type()));
    return builder_.CreateZExt(builder_.CreateBitCast(get(value), bits), word_);
  }

  llvm::Value* from_word(llvm::Value* word, Type type) {
    return builder_.CreateBitCast(builder_.CreateTrunc(word, builder_.getIntNTy(bit_width(type))),
                                  type_of(type));
  }

  /// A constant of 64 bits would need an instruction and a register of its own.
  llvm::Value* address(Word word) {
    if (request_.context != nullptr && is_near(word, ir::word_of(request_.context))) {
      return plus(context_, word - ir::word_of(request_.context));
    }
    return builder_.CreateIntToPtr(builder_.getInt64(word), pointer_);
  }

  llvm::Value* plus(llvm::Value* pointer, Word offset) {
    return offset == 0 ? pointer : builder_.CreatePtrAdd(pointer, builder_.getInt64(offset));
  }

  llvm::Value* slot(std::size_t index) {
    return plus(context_, offsetof(Context, slots) + (index * sizeof(Word)));
  }

  llvm::Value* load(llvm::Type* type, llvm::Value* base, Word offset = 0) {
    return builder_.CreateLoad(type, plus(base, offset));
  }

  llvm::Value* address_of(const Operation& access) {
    if (access.left().is_constant()) {
      const Word word = access.left().bits() + access.offset;
      if (request_.thread_pointer != 0 && is_near(word, request_.thread_pointer)) {
        return builder_.CreateIntToPtr(builder_.getInt64(word - request_.thread_pointer),
                                       builder_.getPtrTy(thread_segment));
      }
      return address(word);
    }
    return plus(builder_.CreateIntToPtr(get(access.left()), pointer_), access.offset);
  }

  llvm::Type* in_memory(Type type) {
    return is_float(type) ? type_of(type) : builder_.getIntNTy(8 * byte_size(type));
  }

  // ---- Control ----

  /// Goes to `taken` if `condition` is `when`, and writes on in a new block for the other case.
  void branch_off(llvm::Value* condition, bool when, BasicBlock* taken, float rate) {
    BasicBlock* rest = new_block();
    rest->moveAfter(builder_.GetInsertBlock());
    llvm::BranchInst* branch =
        builder_.CreateCondBr(condition, when ? taken : rest, when ? rest : taken);
    constexpr std::uint32_t whole = 100'000;
    const auto share = static_cast<std::uint32_t>(whole * std::clamp(rate, rarely, 1 - rarely));
    const std::uint32_t if_true = when ? share : whole - share;
    branch->setMetadata(
        llvm::LLVMContext::MD_prof,
        llvm::MDBuilder(builder_.getContext()).createBranchWeights(if_true, whole - if_true));
    builder_.SetInsertPoint(rest);
  }

  void branch_unless_equal(const Operation& check, BasicBlock* failure) {
    if (check.left().type() == Type::I1) {
      branch_off(get(check.left()), check.right().is(0), failure, check.failure_rate);
    } else {
      branch_off(builder_.CreateICmpEQ(get(check.left()), get(check.right())), false, failure,
                 check.failure_rate);
    }
  }

  /// `if (condition) body()`, for a rare case. Answers the block that the body ended in.
  template <class Body>
  BasicBlock* rarely_if(llvm::Value* condition, const Body& body) {
    BasicBlock* side = new_block();
    branch_off(condition, true, side, rarely);
    const llvm::IRBuilder<>::InsertPointGuard back_to_the_rest(builder_);
    BasicBlock* rest = builder_.GetInsertBlock();
    builder_.SetInsertPoint(side);
    body();
    return builder_.CreateBr(rest)->getParent();
  }

  llvm::Value* either(llvm::Value* usual, BasicBlock* before, llvm::Value* rare, BasicBlock* side) {
    llvm::PHINode* joined = builder_.CreatePHI(usual->getType(), 2);
    joined->addIncoming(usual, before);
    joined->addIncoming(rare, side);
    return joined;
  }

  void jump(ir::BlockId target, llvm::ArrayRef<llvm::Value*> arguments) {
    for (const auto& [parameter, argument] : zip(trace_.blocks[target].parameters, arguments)) {
      cast<llvm::PHINode>(get(parameter))->addIncoming(argument, builder_.GetInsertBlock());
    }
    builder_.CreateBr(blocks_[target]);
  }

  void return_outcome(llvm::Value* link, llvm::Value* result) {
    llvm::Value* outcome = builder_.CreateInsertValue(llvm::PoisonValue::get(pair_), link, 0);
    builder_.CreateRet(builder_.CreateInsertValue(outcome, result, 1));
  }

  // ---- Entries ----

  void enter(ir::BlockId entry) {
    llvm::SmallVector<llvm::Value*> arguments;
    for (const auto& [index, parameter] : llvm::enumerate(trace_.blocks[entry].parameters)) {
      llvm::Value* word =
          index < ir::register_arguments ? function_->getArg(2 + index) : load(word_, slot(index));
      arguments.push_back(from_word(word, parameter.type()));
    }
    jump(entry, arguments);
  }

  void lower_entries() {
    if (trace_.entry_count == 1) {
      enter(0);
      return;
    }
    llvm::Value* link = load(pointer_, context_, offsetof(Context, link));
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

  // ---- Exits ----

  template <class Values>
  void fill_slots(const Values& values, std::size_t first = 0) {
    for (std::size_t index = first; index < values.size(); ++index) {
      builder_.CreateStore(as_word(values[index]), slot(index));
    }
  }

  void name_link(Word link) {
    builder_.CreateStore(address(link), plus(context_, offsetof(Context, link)));
  }

  llvm::CallInst* call_link(llvm::Value* link, llvm::Value* locals,
                            llvm::ArrayRef<llvm::Value*> words) {
    llvm::SmallVector<llvm::Value*> arguments{context_, locals};
    llvm::append_range(arguments, words);
    arguments.resize(code_type_->getNumParams(), llvm::UndefValue::get(word_));
    return builder_.CreateCall(code_type_, load(pointer_, link, offsetof(ir::Link, code)),
                               arguments);
  }

  void follow(llvm::Value* link, llvm::ArrayRef<llvm::Value*> words) {
    llvm::CallInst* call = call_link(link, locals_, words);
    call->setTailCallKind(llvm::CallInst::TCK_MustTail);
    builder_.CreateRet(call);
  }

  /// Names the link and fills the slots for it, and answers the values that travel in registers.
  template <class Values>
  llvm::SmallVector<llvm::Value*> prepare_link(Word link, const Values& values) {
    fill_slots(values, ir::register_arguments);
    name_link(link);
    llvm::SmallVector<llvm::Value*> words;
    for (std::size_t index = 0; index < std::min(values.size(), ir::register_arguments); ++index) {
      words.push_back(as_word(values[index]));
    }
    return words;
  }

  template <class Values>
  void leave(Word link, const Values& values) {
    follow(address(link), prepare_link(link, values));
  }

  /// Fills the slots from the last to the first, a block for each, and makes the tail call. Exits
  /// whose values begin alike share those blocks, which saves most of LLVM's work.
  template <class Values>
  BasicBlock* shared_way_out(const Values& values) {
    const llvm::IRBuilder<>::InsertPointGuard back(builder_);
    BasicBlock* rest = tail_call();
    for (const auto& [index, value] : llvm::enumerate(values)) {
      BasicBlock*& block = ways_out_[{rest, value.bits(), value.type(), value.is_constant()}];
      if (block == nullptr) {
        builder_.SetInsertPoint(block = new_block());
        builder_.CreateStore(as_word(value), slot(index));
        builder_.CreateBr(rest);
      }
      rest = block;
    }
    return rest;
  }

  BasicBlock* tail_call() {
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

  /// Writes a block off the main path that does a guard's deferred work, and ends with `finish`.
  template <class Finish>
  BasicBlock* exit_block(const Operation& guard, const Finish& finish) {
    const llvm::IRBuilder<>::InsertPointGuard back(builder_);
    const llvm::SaveAndRestore calls_primitives(inlining_depth_, 0);
    BasicBlock* block = new_block();
    builder_.SetInsertPoint(block);
    for (const Operation& deferred : guard.snapshot->deferred) {
      lower(deferred);
    }
    finish();
    return block;
  }

  /// An exit that is taken often gets a tail call of its own. The others share one.
  BasicBlock* exit_of(const Operation& guard) {
    return exit_block(guard, [&] {
      if (guard.failure_rate > frequently) {
        leave(guard.address, guard.snapshot->values);
      } else {
        name_link(guard.address);
        builder_.CreateBr(shared_way_out(guard.snapshot->values));
      }
    });
  }

  void fail_on_purpose(const Operation& guard) {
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

  void lower_guard(const Operation& guard) {
    if (request_.fails_guards) {
      fail_on_purpose(guard);
    }
    if (guard.opcode == Opcode::Guard) {
      branch_unless_equal(guard, exit_of(guard));
    } else if (request_.invalidated != nullptr) {
      BasicBlock* exit = exit_of(guard);
      llvm::Value* flag = load(builder_.getInt8Ty(), address(ir::word_of(request_.invalidated)));
      branch_off(builder_.CreateIsNotNull(flag), true, exit, rarely);
    }
  }

  // ---- Calls ----

  llvm::Value* call_runtime(Word service, llvm::Type* result, llvm::ArrayRef<llvm::Value*> more) {
    llvm::SmallVector<llvm::Value*> arguments{context_};
    llvm::append_range(arguments, more);
    return call(result, load(pointer_, context_, service), arguments);
  }

  llvm::CallInst* call(llvm::Type* result, llvm::Value* target,
                       llvm::ArrayRef<llvm::Value*> arguments) {
    llvm::SmallVector<llvm::Type*> types;
    for (const llvm::Value* argument : arguments) {
      types.push_back(argument->getType());
    }
    announce_call();
    return builder_.CreateCall(llvm::FunctionType::get(result, types, false), target, arguments);
  }

  /// Answers the free end of the side stack.
  llvm::Value* push_call_record(const Operation& operation) {
    llvm::Value* record = plus(locals_, operation.offset);
    builder_.CreateStore(address(ir::word_of(request_.unit)),
                         plus(record, offsetof(ir::CallRecord, unit)));
    builder_.CreateStore(locals_, plus(record, offsetof(ir::CallRecord, below)));
    return plus(record, sizeof(ir::CallRecord));
  }

  Returned call_directly(const Operation& operation) {
    llvm::SmallVector<llvm::Value*> arguments;
    for (const Value argument : llvm::drop_begin(operation.arguments)) {
      arguments.push_back(is_float(argument.type()) ? get(argument) : as_word(argument));
    }
    llvm::Value* result =
        call(operation.size == 0 ? builder_.getVoidTy() : type_of(operation.type()),
             builder_.CreateIntToPtr(get(operation.left()), pointer_), arguments);
    variables_[operation.result.id()] = operation.size == 0 ? builder_.getFalse() : result;
    return {.exception = llvm::Constant::getNullValue(pointer_)};
  }

  Returned call_through_thunk(const Operation& operation) {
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

  Returned call_function(const Operation& operation) {
    if (operation.flags.has(Flag::Reenters)) {
      builder_.CreateStore(push_call_record(operation),
                           plus(context_, offsetof(Context, locals_top)));
    }
    return operation.flags.has(Flag::Direct) ? call_directly(operation)
                                             : call_through_thunk(operation);
  }

  Returned call_conditionally(const Operation& operation) {
    BasicBlock* before = builder_.GetInsertBlock();
    llvm::Value* exception = nullptr;
    BasicBlock* side =
        rarely_if(get(operation.right()), [&] { exception = call_function(operation).exception; });
    return {.exception = either(llvm::Constant::getNullValue(pointer_), before, exception, side)};
  }

  Returned call_portal(const Operation& operation) {
    llvm::Value* above = push_call_record(operation);
    llvm::Value* outcome = call_link(address(operation.address), above,
                                     prepare_link(operation.address, operation.arguments));
    llvm::Value* link = builder_.CreateExtractValue(outcome, 0);
    llvm::Value* result = builder_.CreateExtractValue(outcome, 1);

    BasicBlock* before = builder_.GetInsertBlock();
    llvm::Value* exception = nullptr;
    llvm::Value* late_result = nullptr;
    BasicBlock* side = rarely_if(builder_.CreateIsNotNull(link), [&] {
      llvm::Value* completion =
          call_runtime(offsetof(Context, complete_call), pair_, {above, link});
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

  /// Writes a block of a primitive's body, and those that it branches to.
  void inline_block(const ir::Trace& body, ir::BlockId id, BasicBlock* end, llvm::PHINode* result) {
    for (const Operation& operation : body.blocks[id].operations) {
      if (operation.opcode == Opcode::Branch) {
        BasicBlock* side = new_block();
        branch_unless_equal(operation, side);
        const llvm::IRBuilder<>::InsertPointGuard back(builder_);
        const llvm::SaveAndRestore slow_path(is_on_slow_path_, true);
        builder_.SetInsertPoint(side);
        inline_block(body, operation.target, end, result);
      } else if (operation.opcode == Opcode::Finish) {
        llvm::Value* answer =
            operation.arguments.empty() ? builder_.getFalse() : get(operation.left());
        result->addIncoming(answer, builder_.CreateBr(end)->getParent());
      } else {
        lower(operation);
      }
    }
  }

  llvm::Value* inline_primitive(const Operation& call) {
    const ir::Trace& body = call.primitive->body;
    std::vector<llvm::Value*> inner(body.variable_count);
    for (const auto& [parameter, argument] :
         zip(body.blocks[0].parameters, llvm::drop_begin(call.arguments))) {
      inner[parameter.id()] = get(argument);
    }
    std::vector<llvm::Value*> outer = std::exchange(variables_, std::move(inner));
    auto outer_calls = std::exchange(calls_, {});
    const llvm::SaveAndRestore depth(inlining_depth_, inlining_depth_ - 1);
    BasicBlock* end = new_block();
    llvm::PHINode* result = llvm::IRBuilder<>(end).CreatePHI(type_of(call.type()), 2);
    inline_block(body, 0, end, result);
    builder_.SetInsertPoint(end);
    variables_ = std::move(outer);
    calls_ = std::move(outer_calls);
    return result;
  }

  /// A box that is mostly an immediate allocates too seldom for a copy of the allocator.
  [[nodiscard]] bool is_inlined(const Operation& call) const {
    return inlining_depth_ > 0 && call.primitive != nullptr &&
           !call.primitive->body.blocks.empty() &&
           (!is_on_slow_path_ || call.primitive->role != ir::Role::Allocator);
  }

  llvm::Value* lower_call(const Operation& operation) {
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

  void lower_thaw(const Operation& thaw) {
    llvm::Value* owner = get(thaw.left());
    llvm::Value* index =
        builder_.CreateAnd(builder_.CreateLShr(owner, ir::ThawFilter::shift), ir::ThawFilter::mask);
    llvm::Value* count = builder_.CreateIntToPtr(
        builder_.CreateAdd(index, builder_.getInt64(ir::word_of(request_.thaw_filter))), pointer_);
    rarely_if(builder_.CreateIsNotNull(load(builder_.getInt8Ty(), count)), [&] {
      call_runtime(offsetof(Context, thaw), builder_.getVoidTy(),
                   {owner, builder_.getInt32(thaw.origin.source)});
    });
  }

  // ---- Operations ----

  llvm::SmallVector<llvm::Value*> get_all(const ir::Arguments& values) {
    llvm::SmallVector<llvm::Value*> all;
    for (const Value value : values) {
      all.push_back(get(value));
    }
    return all;
  }

  llvm::Value* lower_value(const Operation& operation) {
    switch (operation.opcode) {
      case Opcode::Load:
        return builder_.CreateTruncOrBitCast(
            builder_.CreateAlignedLoad(in_memory(operation.type()), address_of(operation),
                                       llvm::Align(1), operation.alias == ir::shared_memory),
            type_of(operation.type()));
      case Opcode::Local: return builder_.CreatePtrToInt(plus(locals_, operation.offset), word_);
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
                          get_all(operation.arguments));
    }
  }

  void lower(const Operation& operation) {
    switch (operation.opcode) {
      case Opcode::Store:
        builder_.CreateAlignedStore(
            builder_.CreateZExtOrBitCast(get(operation.right()),
                                         in_memory(operation.right().type())),
            address_of(operation), llvm::Align(1));
        break;
      case Opcode::Thaw: lower_thaw(operation); break;
      case Opcode::Assume: break;
      case Opcode::Guard:
      case Opcode::GuardValid: lower_guard(operation); break;
      case Opcode::Branch: branch_unless_equal(operation, blocks_[operation.target]); break;
      case Opcode::Jump: jump(operation.target, get_all(operation.arguments)); break;
      case Opcode::Leave: leave(operation.address, operation.arguments); break;
      case Opcode::Finish:
        fill_slots(operation.arguments, 1);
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

  const Request& request_;
  const ir::Trace& trace_;
  llvm::IRBuilder<> builder_;
  llvm::Type* word_;
  llvm::Type* pointer_;
  llvm::StructType* pair_;  // Outcome and Completion.
  llvm::FunctionType* code_type_;
  llvm::Function* function_;
  llvm::Value* context_;
  llvm::Value* locals_;
  std::vector<llvm::Value*> variables_;
  std::vector<BasicBlock*> blocks_;
  std::map<std::uint32_t, Returned> calls_;
  int inlining_depth_ = 2;        // Of primitives within primitives.
  bool is_on_slow_path_ = false;  // Of a primitive.
  BasicBlock* tail_call_ = nullptr;
  std::map<std::tuple<BasicBlock*, Word, Type, bool>, BasicBlock*> ways_out_;
  llvm::Value* thunk_values_ = nullptr;
  std::size_t thunk_capacity_ = 0;
  std::uint32_t line_ = 0;
};

}  // namespace

void lower(const Request& request, llvm::Module& module, llvm::StringRef name) {
  Lowering(request, module, name).run();
}

}  // namespace weft::backend
