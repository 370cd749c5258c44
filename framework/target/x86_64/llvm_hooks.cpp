#include "target/llvm_hooks.hpp"

#include <llvm/IR/ConstantRange.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/IR/ProfDataUtils.h>
#include <llvm/Support/CommandLine.h>
#include "support/llvm_versions.hpp"

namespace weft::target {
namespace {

// LLVM's address spaces for the segment registers, which C calls __seg_gs and __seg_fs.
constexpr unsigned gs_address_space = 256;
constexpr unsigned fs_address_space = 257;

/// LLVM makes a `switch` of the tests of one tag, and that would compute the tag for its first case
/// too. So the likeliest case gets a test of its own again.
void split_switches(llvm::Function& function) {
  for (llvm::BasicBlock& block : function) {
    auto* choice = llvm::dyn_cast<llvm::SwitchInst>(block.getTerminator());
    llvm::SmallVector<std::uint32_t> weights;  // The first is the default's.
    if (choice == nullptr || !llvm::isa<llvm::BinaryOperator>(choice->getCondition()) ||
        !extractBranchWeights(*choice, weights) || weights.size() != 3) {
      continue;
    }
    const auto likeliest = choice->case_begin() + (weights[2] > weights[1] ? 1 : 0);
    const std::uint32_t weight = weights[likeliest->getSuccessorIndex()];
    const std::uint32_t others = weights[0] + std::min(weights[1], weights[2]);
    llvm::BasicBlock* target = likeliest->getCaseSuccessor();
    if (weight < others || llvm::count(successors(choice), target) != 1) {
      continue;
    }
    llvm::BasicBlock* rest = block.splitBasicBlock(choice);
    block.getTerminator()->eraseFromParent();
    llvm::Instruction* tag = llvm::cast<llvm::Instruction>(choice->getCondition());
    llvm::IRBuilder<> builder(&block);
    builder.CreateCondBr(builder.CreateICmpEQ(tag, likeliest->getCaseValue()), target, rest,
                         llvm::MDBuilder(block.getContext()).createBranchWeights(weight, others));
    target->replacePhiUsesWith(rest, &block);
    llvm::SwitchInstProfUpdateWrapper(*choice).removeCase(likeliest);
  }
}

/// (x & mask) == tag  =>  ((x - tag) & mask) == 0
///
/// The second form is `lea` and `test`, where the first is `mov`, `and` and `cmp`. Such tests of
/// tags make up much of a trace.
void shorten_tag_tests(llvm::Function& function) {
  using namespace llvm::PatternMatch;
  for (llvm::Instruction& instruction : instructions(function)) {
    llvm_versions::MatchedPredicate relation{};
    llvm::Value* word = nullptr;
    const llvm::APInt* mask = nullptr;
    const llvm::APInt* tag = nullptr;
    if (match(&instruction, m_ICmp(relation, m_And(m_Value(word), m_APInt(mask)), m_APInt(tag))) &&
        llvm::ICmpInst::isEquality(relation) && mask->isMask() && mask->isIntN(4) &&
        !tag->isZero() && tag->ule(*mask)) {
      llvm::IRBuilder<> builder(&instruction);
      instruction.setOperand(
          0, builder.CreateAnd(builder.CreateSub(word, builder.getInt(*tag)), *mask));
      instruction.setOperand(1, llvm::Constant::getNullValue(word->getType()));
    }
  }
}

/// Whether x fits in 61 bits  =>  whether x * 8 overflows
///
/// That is `imul` and `jo`, where LLVM's own form needs a constant of 64 bits, a sum and a shift.
void shorten_range_tests(llvm::Function& function) {
  using namespace llvm::PatternMatch;
  for (llvm::Instruction& instruction : make_early_inc_range(instructions(function))) {
    llvm_versions::MatchedPredicate relation{};
    llvm::Value* number = nullptr;
    const llvm::APInt* shift = nullptr;
    const llvm::APInt* bound = nullptr;
    if (!match(&instruction,
               m_ICmp(relation, m_Add(m_Value(number), m_APInt(shift)), m_APInt(bound))) ||
        !llvm::ICmpInst::isUnsigned(relation) || bound->getBitWidth() != 64) {
      continue;
    }
    const auto holds = llvm::ConstantRange::makeExactICmpRegion(relation, *bound).subtract(*shift);
    const bool is_test_of_overflow = !holds.contains(llvm::APInt(64, 0));
    const llvm::ConstantRange fitting = is_test_of_overflow ? holds.inverse() : holds;
    const llvm::APInt& end = fitting.getUpper();
    if (end.isPowerOf2() && fitting.getLower() == -end && end.logBase2() > 32 &&
        !end.isSignMask()) {
      llvm::IRBuilder<> builder(&instruction);
      llvm::Value* product = builder.CreateBinaryIntrinsic(
          llvm::Intrinsic::smul_with_overflow, number,
          builder.getInt64(std::uint64_t{1} << (63 - end.logBase2())));
      llvm::Value* overflows = builder.CreateExtractValue(product, 1);
      instruction.replaceAllUsesWith(is_test_of_overflow ? overflows
                                                         : builder.CreateNot(overflows));
      instruction.eraseFromParent();
    }
  }
}

}  // namespace

// Skylake and its kin do not cache the decoding of a jump that touches a 32-byte boundary, and both
// a dispatch loop and a trace are mostly jumps. LLVM has only a global switch for this.
void set_llvm_options(std::string_view processor) {
  if (!processor.empty() && processor != "cascadelake" && processor != "cooperlake" &&
      !processor.starts_with("skylake")) {
    return;
  }
  [[maybe_unused]] static const bool is_set = [] {
    auto* option = llvm::cl::getRegisteredOptions().lookup("x86-branches-within-32B-boundaries");
    return option != nullptr && !option->addOccurrence(0, option->ArgStr, "true");
  }();
}

// Wider vectors would also cost each call a vzeroupper.
void restrict_registers(llvm::Function& function) {
  function.addFnAttr("prefer-vector-width", "128");
}

// A displacement has 32 bits. One is left over for the offset of a field.
bool is_short_offset(std::int64_t offset) { return llvm::isInt<31>(offset); }

std::optional<unsigned> thread_address_space() { return fs_address_space; }

void apply_peepholes(llvm::Function& function) {
  split_switches(function);
  shorten_tag_tests(function);
  shorten_range_tests(function);
}

bool is_needless_pass(std::string_view name) {
  return name == "x86-domain-reassignment" || name == "x86-partial-reduction";
}

bool is_segment_address_space(unsigned address_space) { return address_space >= gs_address_space; }

bool is_clock_intrinsic(std::string_view name) { return name == "llvm.x86.rdtsc"; }

}  // namespace weft::target
