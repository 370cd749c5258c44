#include "translator/loops.hpp"

#include <llvm/Analysis/BlockFrequencyInfo.h>
#include <llvm/Analysis/BranchProbabilityInfo.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/CodeExtractor.h>

#include "translator/hints.hpp"
#include "translator/legalize.hpp"
#include "translator/source.hpp"
#include "translator/tail_calls.hpp"

namespace weft::translator {
namespace {

using namespace llvm;

constexpr StringLiteral result_of_loop = "weft.result_of_loop";

/// Of a function's runs, by LLVM's guess. A case of a `switch` has less, and so has what lies
/// behind two conditions or an unlikely one. What lies behind a single early return has more.
constexpr double rare_part = 0.35;

/// A mark already says whether its function is traced, and a library's loops are its main work.
bool may_be_split(Function& function) {
  return has_known_body(function) && has_loop(function) && !is_portal(function) &&
         !is_annotated(function) && !function.hasFnAttribute(Attribute::Cold) &&
         !needs_native_frame(function) && tail_calls_of(function).empty() &&
         !is_library(source_line_of(function).file);
}

bool are_rarely_reached(const LoopInfo& loops, const Function& function) {
  const BranchProbabilityInfo probabilities(function, loops);
  const BlockFrequencyInfo frequencies(function, probabilities, loops);
  BlockFrequency arrivals;
  for (const Loop* loop : loops) {
    for (const BasicBlock* before : predecessors(loop->getHeader())) {
      if (!loop->contains(before)) {
        arrivals += frequencies.getBlockFreq(before) *
                    probabilities.getEdgeProbability(before, loop->getHeader());
      }
    }
  }
  return static_cast<double>(arrivals.getFrequency()) <=
         rare_part * static_cast<double>(frequencies.getEntryFreq().getFrequency());
}

void outline(ArrayRef<BasicBlock*> blocks, Function& function) {
  SetVector<Value*> inputs;
  SetVector<Value*> results;
  Function* loop = CodeExtractor(blocks, nullptr, false, nullptr, nullptr, nullptr, false, false,
                                 nullptr, "loop")
                       .extractCodeRegion(CodeExtractorAnalysisCache(function), inputs, results);
  loop->addFnAttr(annotation::outlined_loop);
  if (DISubprogram* scope = loop->getSubprogram()) {
    constexpr unsigned name = 2;  // So that the log shows its lines as those of the function.
    scope->replaceOperandWith(name, function.getSubprogram()->getRawName());
  }
  for (Argument& parameter : drop_begin(loop->args(), inputs.size())) {
    parameter.addAttr(Attribute::get(function.getContext(), result_of_loop));
  }
}

/// It takes all loops or none, since one that is left keeps the function a call. A loop with a call
/// that unwinds to the rest of the function cannot be taken.
void outline_if_rare(Function& function) {
  const DominatorTree dominators(function);
  const LoopInfo loops(dominators);
  std::vector<std::vector<BasicBlock*>> bodies;
  for (const Loop* loop : loops) {
    bodies.push_back(loop->getBlocks());
  }
  const auto can_be_taken = [](ArrayRef<BasicBlock*> body) {
    return CodeExtractor(body).isEligible();
  };
  if (all_of(bodies, can_be_taken) && are_rarely_reached(loops, function)) {
    for (const std::vector<BasicBlock*>& body : bodies) {
      outline(body, function);
    }
  }
}

}  // namespace

void outline_rare_loops(Module& module) {
  for (Function* function : to_vector(make_pointer_range(module))) {
    if (may_be_split(*function)) {
      outline_if_rare(*function);
    }
  }
}

bool is_outlined_loop(const Function& function) {
  return function.hasFnAttribute(annotation::outlined_loop);
}

SmallVector<Function*> outlined_loops_of(Function& function) {
  SmallVector<Function*> loops;
  for (Instruction& instruction : instructions(function)) {
    const auto* call = dyn_cast<CallBase>(&instruction);
    if (call != nullptr && call->getCalledFunction() != nullptr &&
        is_outlined_loop(*call->getCalledFunction())) {
      loops.push_back(call->getCalledFunction());
    }
  }
  return loops;
}

bool is_result_of_loop(const Value& address) {
  const auto* parameter = dyn_cast<Argument>(&address);
  return parameter != nullptr && parameter->getParent()->getAttributes().hasParamAttr(
                                     parameter->getArgNo(), result_of_loop);
}

}  // namespace weft::translator
