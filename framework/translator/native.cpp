#include "translator/native.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

#include <map>

#include "jitcode/hooks.hpp"
#include "translator/hints.hpp"
#include "translator/native_tail_calls.hpp"
#include "translator/portal.hpp"
#include "translator/source.hpp"
#include "translator/tail_calls.hpp"
#include "translator/toolchain.hpp"
#include "translator/words.hpp"

namespace weft::translator {
namespace {

using namespace llvm;

MDNode* unlikely(LLVMContext& context) { return MDBuilder(context).createUnlikelyBranchWeights(); }

/// Moves every value that leaves its block into memory, so that blocks can be copied and joined
/// freely.
void demote_to_memory(Function& function) {
  SplitAllCriticalEdges(function);
  for (BasicBlock& block : function) {
    if (block.getSinglePredecessor() != nullptr) {
      FoldSingleEntryPHINodes(&block);
    }
  }
  SmallVector<Instruction*> travellers;
  SmallVector<PHINode*> phis;
  for (Instruction& instruction : instructions(function)) {
    const auto is_far = [&](const User* user) {
      return cast<Instruction>(user)->getParent() != instruction.getParent() || isa<PHINode>(user);
    };
    if (!isa<AllocaInst>(instruction) && any_of(instruction.users(), is_far)) {
      travellers.push_back(&instruction);
    }
    if (auto* phi = dyn_cast<PHINode>(&instruction)) {
      phis.push_back(phi);
    }
  }
  for (Instruction* instruction : travellers) {
    DemoteRegToStack(*instruction);
  }
  for (PHINode* phi : phis) {
    DemotePHIToStack(phi);
  }
}

class NativePortal {
 public:
  NativePortal(Function& function, Constant& image, bool is_continuation)
      : function_(function),
        image_(image),
        builder_(function.getContext()),
        tail_calls_(function, is_continuation) {
    std::size_t words = std::max(ir::most_results, tail_calls_.most_words());
    for (CallInst* hint : find_transfers(function)) {
      hint->getParent()->splitBasicBlock(hint->getNextNode());
    }
    demote_to_memory(function);
    body_ = separate_locals();
    for (CallInst* site : find_markers(function, Marker::Site)) {
      words = std::max<std::size_t>(words, site->arg_size());
      prepare_to_resume(*site);
    }
    values_ = add_local(function, ArrayType::get(builder_.getInt64Ty(), words));
    const std::vector<CallInst*> back_edges = find_markers(function, Marker::CanEnterJit);
    const std::vector<CallInst*> calls = find_markers(function, Marker::GuestCall);
    for (const CallInst* hint : back_edges) {
      hinted_drivers_.insert(hint->getArgOperand(0));
    }
    arm(back_edges, Arrival::BackEdge);
    arm(calls, Arrival::Entry);
  }

  void enter_at_top() {
    function_.getEntryBlock().getTerminator()->setSuccessor(
        0, copy_up_to_sites({body_}, Arrival::Entry).front());
    lower_sites();
  }

  void enter_at_site() {
    lower_sites();
    BasicBlock& entry = function_.getEntryBlock();
    entry.getTerminator()->eraseFromParent();
    builder_.SetInsertPoint(&entry);
    resume(function_.getArg(0), function_.getArg(1));
    builder_.CreateUnreachable();
  }

 private:
  enum class Arrival : std::uint8_t { Uncounted, Entry, BackEdge };

  struct Resumption {
    AllocaInst* result;
    BasicBlock* block;
  };

  BasicBlock* new_block() { return BasicBlock::Create(function_.getContext(), "", &function_); }

  /// Leaves only the locals in the entry block, and returns the block of the rest.
  BasicBlock* separate_locals() {
    BasicBlock& entry = function_.getEntryBlock();
    BasicBlock* body = entry.splitBasicBlock(entry.begin());
    for (Instruction& instruction : make_early_inc_range(*body)) {
      if (isa<AllocaInst>(instruction)) {
        instruction.moveBefore(entry, entry.getTerminator()->getIterator());
      }
    }
    return body;
  }

  void prepare_to_resume(CallInst& site) {
    const Resumption resumption{add_local(function_, site.getType()),
                                site.getParent()->splitBasicBlock(site.getNextNode())};
    builder_.SetInsertPoint(&resumption.block->front());
    site.replaceAllUsesWith(builder_.CreateLoad(site.getType(), resumption.result));
    resumptions_.emplace(SiteCall(site).number(), resumption);
    ends_.insert(site.getParent());
  }

  /// Makes the sites count when they are reached from these hints.
  void arm(ArrayRef<CallInst*> hints, Arrival arrival) {
    SmallVector<BasicBlock*> starts;
    for (CallInst* hint : hints) {
      starts.push_back(hint->getParent()->getSingleSuccessor());
    }
    for (const auto& [hint, copy] : zip(hints, copy_up_to_sites(starts, arrival))) {
      hint->getParent()->getTerminator()->setSuccessor(0, copy);
    }
  }

  /// Copies the blocks from `starts` up to the next sites, and returns the copies of `starts`.
  SmallVector<BasicBlock*> copy_up_to_sites(ArrayRef<BasicBlock*> starts, Arrival arrival) {
    SetVector<BasicBlock*> region(starts.begin(), starts.end());
    for (std::size_t next = 0; next < region.size(); ++next) {
      if (ends_.contains(region[next])) {
        continue;
      }
      for (BasicBlock* successor : successors(region[next])) {
        if (!copies_.contains(successor)) {
          region.insert(successor);
        }
      }
    }
    ValueToValueMapTy map;
    SmallVector<BasicBlock*> copies;
    for (BasicBlock* block : region) {
      map[block] = copies.emplace_back(CloneBasicBlock(block, map, "", &function_));
      copies_[copies.back()] = arrival;
    }
    remapInstructionsInBlocks(copies, map);
    copies.truncate(starts.size());
    return copies;
  }

  /// The path that counts is now an inner loop. Left to guess, LLVM would take the one case that
  /// stays in it for hot, and all other instructions of the guest for cold.
  void weigh_cases_alike() {
    for (BasicBlock& block : function_) {
      auto* choice = dyn_cast_or_null<SwitchInst>(block.getTerminator());
      if (choice != nullptr && !choice->hasMetadata(LLVMContext::MD_prof)) {
        const SmallVector<std::uint32_t> weights(choice->getNumSuccessors(), 1);
        choice->setMetadata(LLVMContext::MD_prof,
                            MDBuilder(block.getContext()).createBranchWeights(weights));
      }
    }
  }

  void lower_sites() {
    for (CallInst* call : find_markers(function_, Marker::Site)) {
      const SiteCall site(*call);
      Arrival arrival = copies_.lookup(call->getParent());
      if (arrival == Arrival::Uncounted && !hinted_drivers_.contains(site.driver())) {
        arrival = Arrival::BackEdge;
      }
      builder_.SetInsertPoint(call);
      Value* result = PoisonValue::get(call->getType());
      for (const auto& [index, value] : enumerate(site.values())) {
        result = builder_.CreateInsertValue(result, value, index);
      }
      const Resumption& onward = resumptions_.at(site.number());
      builder_.CreateStore(result, onward.result);
      if (arrival != Arrival::Uncounted) {
        call->getParent()->getTerminator()->eraseFromParent();
        builder_.SetInsertPoint(call->getParent());
        count(site, arrival, onward.block);
      }
      call->eraseFromParent();
    }
    weigh_cases_alike();
  }

  /// Goes to `onward` unless `rare` holds, and writes on for the case that it does.
  void go_on_unless(Value* rare, BasicBlock* onward) {
    BasicBlock* rest = new_block();
    builder_.CreateCondBr(rare, rest, onward, unlikely(function_.getContext()));
    builder_.SetInsertPoint(rest);
  }

  /// Hashes the greens. The table's address is the seed, since otherwise LLVM would hoist the hash
  /// to the top of the dispatch loop.
  Value* counter_index(const SiteCall& site, Value* counters) {
    constexpr ir::Word golden_ratio = 0x9e3779b97f4a7c15;
    Value* hash = builder_.CreateAdd(to_word(builder_, counters), builder_.getInt64(site.number()));
    for (Value* green : site.greens()) {
      hash = builder_.CreateAdd(builder_.CreateShl(hash, 1), to_word(builder_, green));
    }
    return builder_.CreateLShr(builder_.CreateMul(hash, builder_.getInt64(golden_ratio)),
                               64 - jitcode::counter_bits);
  }

  Value* address_of_counters() {
    Module& module = *function_.getParent();
    if (!is_for_library(module)) {
      auto* variable =
          cast<GlobalVariable>(module.getOrInsertGlobal("weft_counters", builder_.getPtrTy()));
      variable->setThreadLocalMode(GlobalValue::LocalExecTLSModel);
      return builder_.CreateThreadLocalAddress(variable);
    }
    if (library_counters_ == nullptr) {
      auto* find = cast<Function>(
          module.getOrInsertFunction("weft_address_of_counters", builder_.getPtrTy()).getCallee());
      find->setVisibility(GlobalValue::HiddenVisibility);
      find->setDoesNotAccessMemory();
      find->setDoesNotThrow();
      find->setWillReturn();
      library_counters_ = IRBuilder<>(function_.getEntryBlock().getTerminator()).CreateCall(find);
    }
    return library_counters_;
  }

  void count(const SiteCall& site, Arrival arrival, BasicBlock* onward) {
    Module& module = *function_.getParent();
    Value* counters = builder_.CreateLoad(builder_.getPtrTy(), address_of_counters());
    go_on_unless(builder_.CreateIsNotNull(counters), onward);

    Value* counter = builder_.CreatePtrAdd(counters, counter_index(site, counters));
    Value* ticks = builder_.CreateLoad(builder_.getInt8Ty(), counter);
    BasicBlock* tick = new_block();
    IRBuilder<> ticker(tick);
    ticker.CreateStore(ticker.CreateSub(ticks, ticker.getInt8(1)), counter);
    ticker.CreateBr(onward);
    go_on_unless(builder_.CreateIsNull(ticks), tick);

    WordCursor cursor(builder_, values_);
    for (Value* value : site.values()) {
      cursor.write(value);
    }
    Type* number = builder_.getInt32Ty();
    Type* pointer = builder_.getPtrTy();
    const FunctionCallee enter =
        module.getOrInsertFunction("weft_enter", number, pointer, number, number, pointer, pointer);
    // The call needs no landing pad: the portal's own handlers have had their turn in the jitcodes.
    SwitchInst* choice =
        resume(builder_.CreateCall(enter, {&image_, builder_.getInt32(site.number()),
                                           builder_.getInt32(arrival == Arrival::BackEdge ? 1 : 0),
                                           counter, values_}),
               values_);
    Type* result = function_.getReturnType();
    builder_.CreateRet(result->isVoidTy() ? nullptr : WordCursor(builder_, values_).read(result));
    tail_calls_.add_cases(*choice, values_);
  }

  /// Goes on behind the site `number`, and writes on for the case that there is no such site.
  SwitchInst* resume(Value* number, Value* values) {
    SwitchInst* choice = builder_.CreateSwitch(number, new_block());
    for (const auto& [site, resumption] : resumptions_) {
      builder_.SetInsertPoint(new_block());
      choice->addCase(builder_.getInt32(site), builder_.GetInsertBlock());
      auto* type = cast<StructType>(resumption.result->getAllocatedType());
      WordCursor cursor(builder_, values);
      Value* result = PoisonValue::get(type);
      for (const auto& [index, member] : enumerate(type->elements())) {
        result = builder_.CreateInsertValue(result, cursor.read(member), index);
      }
      builder_.CreateStore(result, resumption.result);
      builder_.CreateBr(resumption.block);
    }
    builder_.SetInsertPoint(choice->getDefaultDest());
    return choice;
  }

  Function& function_;
  Constant& image_;
  IRBuilder<> builder_;
  NativeTailCalls tail_calls_;
  BasicBlock* body_ = nullptr;
  AllocaInst* values_ = nullptr;
  Value* library_counters_ = nullptr;
  std::map<unsigned, Resumption> resumptions_;  // By the number of the site.
  SmallPtrSet<BasicBlock*, 4> ends_;            // The blocks that end in a site.
  DenseMap<BasicBlock*, Arrival> copies_;
  SmallPtrSet<Value*, 2> hinted_drivers_;  // The drivers that have a can_enter_jit in this portal.
};

void lower_thaw(CallInst& marker) {
  Module& module = *marker.getModule();
  IRBuilder<> builder(&marker);
  Value* owner = to_word(builder, marker.getArgOperand(0));
  Value* index =
      builder.CreateAnd(builder.CreateLShr(owner, ir::WatchFilter::shift), ir::WatchFilter::mask);
  Value* filter = module.getOrInsertGlobal(
      "weft_watch_filter", ArrayType::get(builder.getInt8Ty(), sizeof(ir::WatchFilter)));
  LoadInst* watchers = builder.CreateLoad(builder.getInt8Ty(), builder.CreatePtrAdd(filter, index));
  watchers->setAtomic(AtomicOrdering::Monotonic);
  builder.SetInsertPoint(SplitBlockAndInsertIfThen(builder.CreateIsNotNull(watchers), &marker,
                                                   false, unlikely(module.getContext())));
  const SourceLine source_line = source_line_of(marker);
  const std::string file_name = "weft.file." + source_line.file;
  Value* file = module.getNamedGlobal(file_name);
  builder
      .CreateCall(
          module.getOrInsertFunction("weft_report_write", builder.getVoidTy(), owner->getType(),
                                     builder.getPtrTy(), builder.getInt32Ty()),
          {owner, file != nullptr ? file : builder.CreateGlobalString(source_line.file, file_name),
           builder.getInt32(source_line.line)})
      ->setDoesNotThrow();
}

}  // namespace

Function* declare_continuation(Function& portal) {
  IRBuilder<> types(portal.getContext());
  return Function::Create(
      FunctionType::get(portal.getReturnType(), {types.getInt32Ty(), types.getPtrTy()}, false),
      GlobalValue::InternalLinkage, portal.getName() + ".continuation", portal.getParent());
}

void make_native_portal(Function& portal, Function& continuation, Constant& image) {
  for (Instruction& instruction : instructions(portal)) {
    if (auto* call = dyn_cast<CallInst>(&instruction);
        call != nullptr && !tail_call_number(*call)) {
      call->setTailCall(false);
    }
  }
  ValueToValueMapTy map;
  for (Argument& parameter : portal.args()) {
    map[&parameter] = PoisonValue::get(parameter.getType());
  }
  SmallVector<ReturnInst*> returns;
  CloneFunctionInto(&continuation, &portal, map, CloneFunctionChangeType::LocalChangesOnly,
                    returns);
  continuation.setVisibility(GlobalValue::DefaultVisibility);
  continuation.setCallingConv(CallingConv::C);
  continuation.setMemoryEffects(MemoryEffects::unknown());
  NativePortal(continuation, image, true).enter_at_site();
  NativePortal(portal, image, false).enter_at_top();
}

void remove_hints(Module& module) {
  std::vector<std::pair<CallInst*, Marker>> markers;
  for (Function& function : module) {
    for (Instruction& instruction : instructions(function)) {
      if (const std::optional<Marker> marker = marker_of(instruction)) {
        markers.emplace_back(cast<CallInst>(&instruction), *marker);
      }
    }
  }
  for (const auto& [call, marker] : markers) {
    if (marker == Marker::Thaw) {
      lower_thaw(*call);
    } else if (marker == Marker::Promote || marker == Marker::Late ||
               marker == Marker::StackOrHeap) {
      call->replaceAllUsesWith(call->getArgOperand(call->arg_size() - 1));
    } else if (!call->getType()->isVoidTy()) {
      call->replaceAllUsesWith(Constant::getNullValue(call->getType()));
    }
    call->eraseFromParent();
  }
}

}  // namespace weft::translator
