#include "translator/loop_facts.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Instructions.h>

#include "translator/hints.hpp"
#include "translator/source.hpp"

namespace weft::translator {
namespace {

using namespace llvm;

/// All that one value of a loop is computed from.
class Inputs {
 public:
  Inputs(const Value& value, const Loop& loop) {
    SmallVector<const Value*> pending{&value};
    SmallPtrSet<const Value*, 16> seen;
    while (!pending.empty()) {
      const Value* next = pending.pop_back_val();
      if (!seen.insert(next).second) {
        continue;
      }
      if (const auto* parameter = dyn_cast<Argument>(next)) {
        parameters |= parameter->getArgNo() < 32 ? 1U << parameter->getArgNo() : 0;
      } else if (const auto* step = dyn_cast<Instruction>(next)) {
        varies |= isa<PHINode>(step) && step->getParent() == loop.getHeader();
        if (isa<LoadInst, CallBase>(step) && !marker_of(*step) && step->mayReadFromMemory()) {
          reads.push_back(step);
        }
        append_range(pending, step->operand_values());
        if (isa<AllocaInst>(step)) {  // A key may be passed by reference.
          copy_if(step->users(), std::back_inserter(pending), IsaPred<StoreInst>);
        }
      }
    }
  }

  std::uint32_t parameters = 0;
  bool varies = false;  ///< It depends on a variable that the loop steps.
  SmallVector<const Instruction*> reads;
};

/// Returns null for an exit that only reports an error.
const Value* condition_of_exit(const BasicBlock& block, const Loop& loop) {
  const bool goes_on_outside = any_of(successors(&block), [&](const BasicBlock* next) {
    return !loop.contains(next) && !next->isEHPad() && !isa<UnreachableInst>(next->getTerminator());
  });
  const Instruction* end = block.getTerminator();
  return goes_on_outside && isa<BranchInst, SwitchInst>(end) ? end->getOperand(0) : nullptr;
}

/// Adds what is known of one loop to the facts of its function.
void add_loop(const Loop& loop, jitcode::LoopFacts& facts) {
  SmallVector<BasicBlock*> exiting;
  loop.getExitingBlocks(exiting);
  bool is_counted = false;
  std::uint32_t of_searches = 0;
  for (const BasicBlock* block : exiting) {
    const Value* condition = condition_of_exit(*block, loop);
    if (condition == nullptr) {
      continue;
    }
    const Inputs inputs(*condition, loop);
    const auto reads_anew = [&](const Instruction* read) {
      return loop.contains(read) && Inputs(*read, loop).varies;
    };
    if (inputs.varies && none_of(inputs.reads, reads_anew)) {
      is_counted = true;
      facts.parameters |= inputs.parameters;
      facts.reads_count |= !inputs.reads.empty();
    } else {
      facts.searches = true;
      of_searches |= inputs.parameters;
    }
  }
  facts.is_counted &= is_counted;
  facts.parameters |= is_counted ? 0 : of_searches;
}

}  // namespace

jitcode::LoopFacts describe_loops(Function& function, ImageBuilder& image) {
  if (function.isDeclaration() || is_portal(function) || !has_loop(function)) {
    return {};
  }
  const DominatorTree dominators(function);
  const LoopInfo loops(dominators);
  jitcode::LoopFacts facts{.is_counted = !loops.empty()};
  const SmallVector<Loop*, 4> all = loops.getLoopsInPreorder();
  for (const Loop* loop : all) {
    add_loop(*loop, facts);
  }
  const DILocation* start = all.empty() ? nullptr : all.front()->getStartLoc().get();
  facts.source = image.source(source_line_of(start, function));
  return facts;
}

}  // namespace weft::translator
