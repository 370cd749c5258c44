#include "translator/portal.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/SSAUpdater.h>

#include "ir/abi.hpp"
#include "support/llvm_versions.hpp"
#include "translator/hints.hpp"
#include "translator/locals.hpp"
#include "translator/source.hpp"
#include "translator/words.hpp"

namespace weft::translator {
namespace {

using namespace llvm;

/// How much of the locals' contents may travel as reds.
constexpr std::uint64_t largest_carried_local = 64;
constexpr std::uint64_t most_carried_bytes = 192;

/// A label's address means nothing in a copy of its function, so labels become numbers.
void number_labels(Function& portal) {
  IRBuilder<> builder(portal.getContext());
  DenseMap<BasicBlock*, ConstantInt*> numbers;
  for (BasicBlock& block : portal) {
    if (BlockAddress* address = BlockAddress::lookup(&block)) {
      ConstantInt* number = builder.getInt64(numbers.size() + 1);
      numbers[&block] = number;
      address->replaceAllUsesWith(ConstantExpr::getIntToPtr(number, address->getType()));
      address->destroyConstant();
    }
  }
  for (BasicBlock& block : portal) {
    auto* jump = dyn_cast<IndirectBrInst>(block.getTerminator());
    if (jump == nullptr || jump->getNumDestinations() == 0) {
      continue;
    }
    builder.SetInsertPoint(jump);
    BasicBlock* nowhere = BasicBlock::Create(portal.getContext(), "", &portal);
    IRBuilder<>(nowhere).CreateUnreachable();
    SwitchInst* choice = builder.CreateSwitch(to_word(builder, jump->getAddress()), nowhere);
    for (BasicBlock* target : jump->successors()) {
      ConstantInt* number = numbers.lookup(target);
      if (number != nullptr && choice->findCaseValue(number) == choice->case_default()) {
        choice->addCase(number, target);
      } else {
        target->removePredecessor(&block, true);
      }
    }
    jump->eraseFromParent();
  }
}

/// The variable behind the word that a green was made into.
Value* without_widening(Value* green) {
  while (isa<ZExtInst, BitCastInst, PtrToIntInst>(green)) {
    Value* inner = cast<Instruction>(green)->getOperand(0);
    if (!scalar_type(inner->getType()) ||
        (isa<PtrToIntInst>(green) && !green->getType()->isIntegerTy(64))) {
      break;
    }
    green = inner;
  }
  return green;
}

/// If `green` is a one-to-one function of another variable, that one is just as constant.
Value* determined_by(Value* green) {
  const auto* instruction = dyn_cast<Instruction>(green);
  if (instruction == nullptr) {
    return nullptr;
  }
  const auto* address = dyn_cast<GetElementPtrInst>(instruction);
  const bool is_one_to_one =
      isa<SExtInst, ZExtInst>(instruction) ||
      (address != nullptr && address->hasAllConstantIndices()) ||
      (instruction->getOpcode() == Instruction::Add && isa<Constant>(instruction->getOperand(1)));
  return is_one_to_one ? instruction->getOperand(0) : nullptr;
}

/// Whether the local is only read, written, and lent to calls that do not keep it.
bool is_private(const Value& address) {
  return all_of(address.uses(), [](const Use& use) {
    const User* user = use.getUser();
    if (const auto* part = dyn_cast<GetElementPtrInst>(user)) {
      return part->hasAllConstantIndices() && is_private(*part);
    }
    if (const auto* call = dyn_cast<CallBase>(user)) {
      return call->isArgOperand(&use) && call->doesNotCapture(call->getArgOperandNo(&use));
    }
    return isa<LoadInst>(user) ||
           (isa<StoreInst>(user) && use.getOperandNo() == StoreInst::getPointerOperandIndex());
  });
}

class Splitter {
 public:
  explicit Splitter(Function& portal) : portal_(portal), builder_(portal.getContext()) {}

  void run(unsigned& site_count) {
    number_labels(portal_);
    removeUnreachableBlocks(portal_);
    copy_by_value_parameters(portal_);
    for (CallInst* marker : find_markers(portal_, Marker::MergePoint)) {
      isolate(*marker);
    }
    recompute_behind_sites();
    sort_locals();
    spill_wide_values();
    find_reds();
    for (Site& site : sites_) {
      write_site(site, site_count++);
    }
    for (const auto& [value, results] : site_results_) {
      use_site_results(*value, results);
    }
  }

 private:
  /// A block that holds nothing but a merge point.
  struct Site {
    CallInst* marker;
    BasicBlock* block;
    BasicBlock* after;
    std::vector<Value*> reds = {};

    [[nodiscard]] auto greens() const { return drop_begin(marker->args()); }
  };

  void isolate(CallInst& marker) {
    SmallVector<Value*> arguments{marker.getArgOperand(0)};
    for (Value* word : drop_begin(marker.args())) {
      arguments.push_back(without_widening(word));
      if (scalar_type(arguments.back()->getType()) == ir::Type::Ref) {
        throw SourceError(source_line_of(marker), "a green is a weft::Ref, but objects move",
                          "use a pointer to a C++ object, or an index");
      }
    }
    for (std::size_t index = 1; index < arguments.size(); ++index) {
      greens_.insert(arguments[index]);
      if (Value* hidden = determined_by(arguments[index])) {
        arguments.push_back(hidden);
      }
    }
    builder_.SetInsertPoint(&marker);
    CallInst* bare =
        builder_.CreateCall(marker.getFunctionType(), marker.getCalledOperand(), arguments);
    builder_.SetInsertPoint(marker.getNextNode());
    for (Value* green : drop_begin(arguments)) {
      assume_still_in_memory(*green, *bare);
    }
    marker.eraseFromParent();
    BasicBlock* block = bare->getParent()->splitBasicBlock(bare);
    sites_.push_back({bare, block, block->splitBasicBlock(bare->getNextNode())});
  }

  /// With `frame->pc` as a green, the next read of `frame->pc` should be a constant too.
  void assume_still_in_memory(Value& green, const CallInst& marker) {
    auto* load = dyn_cast<LoadInst>(&green);
    if (load == nullptr || !load->isSimple() || load->getParent() != marker.getParent() ||
        std::any_of(std::next(load->getIterator()), load->getParent()->end(),
                    [&](const Instruction& each) {
                      return each.comesBefore(&marker) && each.mayWriteToMemory() &&
                             !each.isLifetimeStartOrEnd();
                    })) {
      return;
    }
    Value* again = builder_.Insert(load->clone());
    auto* type = FunctionType::get(builder_.getVoidTy(), {builder_.getInt1Ty()}, false);
    builder_.CreateCall(declare(Marker::Assume, type, *portal_.getParent()),
                        {builder_.CreateICmpEQ(to_word(builder_, again), to_word(builder_, load))});
  }

  static BasicBlock* block_of(const Use& use) {
    auto* user = cast<Instruction>(use.getUser());
    const auto* phi = dyn_cast<PHINode>(user);
    return phi != nullptr ? phi->getIncomingBlock(use) : user->getParent();
  }

  BasicBlock* home_of(Value& value) {
    auto* instruction = dyn_cast<Instruction>(&value);
    return instruction != nullptr ? instruction->getParent() : &portal_.getEntryBlock();
  }

  SmallVector<Site*> sites_crossed_by(Value& value) {
    SmallPtrSet<BasicBlock*, 16> live_in;
    SmallVector<BasicBlock*> pending(map_range(value.uses(), block_of));
    while (!pending.empty()) {
      BasicBlock* block = pending.pop_back_val();
      if (block != home_of(value) && live_in.insert(block).second) {
        append_range(pending, predecessors(block));
      }
    }
    SmallVector<Site*> crossed;
    for (Site& site : sites_) {
      if (live_in.contains(site.after)) {
        crossed.push_back(&site);
      }
    }
    return crossed;
  }

  std::vector<Value*> all_values() {
    std::vector<Value*> values;
    append_range(values, make_pointer_range(portal_.args()));
    for (BasicBlock* block : ReversePostOrderTraversal<Function*>(&portal_)) {
      append_range(values, make_pointer_range(*block));
    }
    return values;
  }

  /// Unlike a list of all values, this stays valid while the locals' users are erased.
  std::vector<AllocaInst*> static_locals() {
    std::vector<AllocaInst*> locals;
    for (Instruction& instruction : portal_.getEntryBlock()) {
      if (auto* local = dyn_cast<AllocaInst>(&instruction);
          local != nullptr && local->isStaticAlloca()) {
        locals.push_back(local);
      }
    }
    return locals;
  }

  static bool is_pure(const Instruction& instruction) {
    return !isa<PHINode, FreezeInst>(instruction) && !instruction.mayReadOrWriteMemory() &&
           isSafeToSpeculativelyExecute(&instruction);
  }

  /// Computes values that follow from others again behind each site. As reds, `pc + 1` would not be
  /// a constant, and `&vm->top` would seem unrelated to `vm`.
  void recompute_behind_sites() {
    const std::vector<Value*> values = all_values();
    SmallPtrSet<Value*, 16> from_greens = greens_;
    std::vector<Instruction*> candidates;
    for (Value* value : values) {
      auto* instruction = dyn_cast<Instruction>(value);
      if (instruction == nullptr || greens_.contains(value) || !is_pure(*instruction)) {
        continue;
      }
      if (all_of(instruction->operands(),
                 [&](Value* each) { return isa<Constant>(each) || from_greens.contains(each); })) {
        from_greens.insert(instruction);
      }
      const auto* address = dyn_cast<GetElementPtrInst>(instruction);
      if (from_greens.contains(instruction) || isa<CastInst>(instruction) ||
          (address != nullptr && address->hasAllConstantIndices())) {
        candidates.push_back(instruction);
      }
    }
    for (Instruction* instruction : reverse(candidates)) {
      if (!sites_crossed_by(*instruction).empty()) {
        copy_to_users(*instruction);
      }
    }
  }

  static void copy_to_users(Instruction& instruction) {
    DenseMap<Instruction*, Instruction*> copies;
    for (Use& use : make_early_inc_range(instruction.uses())) {
      auto* user = cast<Instruction>(use.getUser());
      Instruction* position = isa<PHINode>(user) ? block_of(use)->getTerminator() : user;
      Instruction*& copy = copies[position];
      if (copy == nullptr) {
        copy = instruction.clone();
        copy->insertBefore(position->getIterator());
      }
      use.set(copy);
    }
    instruction.eraseFromParent();
  }

  /// Whether a site can be reached from `birth` while the local is alive.
  static bool outlives_a_round(const AllocaInst& local, const Instruction& birth) {
    SmallPtrSet<const BasicBlock*, 16> seen;
    SmallVector<const Instruction*> pending{birth.getNextNode()};
    while (!pending.empty()) {
      const Instruction* next = pending.pop_back_val();
      if (marker_of(*next) == Marker::MergePoint) {
        return true;
      }
      if (next->isLifetimeStartOrEnd() && llvm_versions::local_of_lifetime(*next) == &local) {
        continue;
      }
      if (!next->isTerminator()) {
        pending.push_back(next->getNextNode());
        continue;
      }
      for (const BasicBlock* successor : successors(next)) {
        if (seen.insert(successor).second) {
          pending.push_back(&successor->front());
        }
      }
    }
    return false;
  }

  /// A local that lives between two sites belongs to whoever runs that stretch. A small private one
  /// is carried across by its contents. Any other stays where it is, and its address is a red.
  void sort_locals() {
    const DominatorTree dominators(portal_);
    std::uint64_t carried_bytes = 0;
    for (AllocaInst* local : static_locals()) {
      const Instruction* birth = birth_of(*local, dominators);
      if (birth != nullptr && !outlives_a_round(*local, *birth)) {
        not_red_.insert(local);
        continue;
      }
      remove_lifetime_markers(*local);
      const std::uint64_t size = *local->getAllocationSize(portal_.getDataLayout());
      const bool is_set_up_first = any_of(local->uses(), [&](const Use& use) {
        return none_of(sites_, [&](Site& site) { return dominators.dominates(site.marker, use); });
      });
      if (is_set_up_first && is_private(*local) && size <= largest_carried_local &&
          carried_bytes + size <= most_carried_bytes) {
        carried_bytes += size;
        carry(*local, size);
      }
    }
  }

  void carry(AllocaInst& local, std::uint64_t size) {
    Type* type = local.getAllocatedType();
    if (!type->isFloatingPointTy() && !type->isPointerTy()) {
      type = builder_.getIntNTy(8 * size);
    }
    for (const Site* site : sites_crossed_by(local)) {
      for (const Part& part : parts_of(type, portal_.getDataLayout())) {
        const auto address = [&] {
          return builder_.CreatePtrAdd(&local, builder_.getInt64(part.offset));
        };
        builder_.SetInsertPoint(site->block->getSinglePredecessor()->getTerminator());
        Value* contents = builder_.CreateAlignedLoad(
            scalar_type(type) ? type : llvm_type(part.type, portal_.getContext()), address(),
            Align(1));
        builder_.SetInsertPoint(&site->after->front());
        builder_.CreateAlignedStore(contents, address(), Align(1));
      }
    }
    mark_as_carried(local);
    not_red_.insert(&local);
  }

  /// A red is one word. Anything wider waits in a local.
  void spill_wide_values() {
    for (Value* value : all_values()) {
      if (scalar_type(value->getType()) || sites_crossed_by(*value).empty()) {
        continue;
      }
      if (isa<Argument>(value)) {
        auto* copy =
            new FreezeInst(value, "", portal_.getEntryBlock().getTerminator()->getIterator());
        value->replaceUsesWithIf(copy,
                                 [&](Use& use) { return block_of(use) != copy->getParent(); });
        value = copy;
      }
      DemoteRegToStack(*cast<Instruction>(value));
    }
  }

  void find_reds() {
    for (Value* value : all_values()) {
      if (not_red_.contains(value)) {
        continue;
      }
      if (isa<AllocaInst>(value)) {
        portal_.addFnAttr(annotation::lasting_locals);
      }
      for (Site* site : sites_crossed_by(*value)) {
        if (!is_contained(site->greens(), value)) {
          site->reds.push_back(value);
        }
      }
    }
  }

  void write_site(const Site& site, unsigned number) {
    SmallVector<Value*> values(site.greens());
    const std::size_t green_count = values.size();
    append_range(values, site.reds);
    if (values.size() > ir::Context::slot_count) {
      throw SourceError(source_line_of(*site.marker),
                        "too many variables live across this merge point",
                        "gather them in a struct");
    }
    SmallVector<Value*> arguments{builder_.getInt32(number), site.marker->getArgOperand(0),
                                  builder_.getInt32(green_count)};
    append_range(arguments, values);
    const auto types_of = [](ArrayRef<Value*> all) {
      return to_vector(map_range(all, [](Value* each) { return each->getType(); }));
    };
    auto* type = FunctionType::get(StructType::get(portal_.getContext(), types_of(values)),
                                   types_of(arguments), false);
    builder_.SetInsertPoint(site.marker);
    Value* all = builder_.CreateCall(declare(Marker::Site, type, *portal_.getParent()), arguments);
    for (const auto& [index, value] : enumerate(values)) {
      if (!isa<Constant>(value) && !not_red_.contains(value)) {
        site_results_[value].push_back(cast<Instruction>(builder_.CreateExtractValue(all, index)));
      }
    }
    site.marker->eraseFromParent();
  }

  void use_site_results(Value& value, ArrayRef<Instruction*> results) {
    SSAUpdater updater;
    updater.Initialize(value.getType(), "");
    updater.AddAvailableValue(home_of(value), &value);
    for (Instruction* result : results) {
      updater.AddAvailableValue(result->getParent(), result);
    }
    for (Use* use : to_vector(make_pointer_range(value.uses()))) {
      if (block_of(*use) != home_of(value)) {
        updater.RewriteUse(*use);
      }
    }
  }

  Function& portal_;
  IRBuilder<> builder_;
  std::vector<Site> sites_;
  SmallPtrSet<Value*, 16> greens_;
  SmallPtrSet<Value*, 16> not_red_;
  MapVector<Value*, SmallVector<Instruction*>> site_results_;
};

}  // namespace

void split_portal(Function& portal, unsigned& site_count) { Splitter(portal).run(site_count); }

}  // namespace weft::translator
