#include "target/llvm_hooks.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Support/CommandLine.h>

namespace weft::target {
namespace {

// LLVM's address spaces for the segment registers, which C calls __seg_gs and __seg_fs.
constexpr unsigned gs_address_space = 256;
constexpr unsigned fs_address_space = 257;

/// (x & mask) == tag  =>  ((x - tag) & mask) == 0
///
/// The second form is `lea` and `test`, where the first is `mov`, `and` and `cmp`. Such tests of
/// tags make up much of a trace.
void shorten_tag_tests(llvm::Function& function) {
  using namespace llvm::PatternMatch;
  for (llvm::Instruction& instruction : instructions(function)) {
    llvm::ICmpInst::Predicate relation{};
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

void apply_peepholes(llvm::Function& function) { shorten_tag_tests(function); }

bool is_needless_pass(std::string_view name) {
  return name == "x86-domain-reassignment" || name == "x86-partial-reduction";
}

bool is_segment_address_space(unsigned address_space) { return address_space >= gs_address_space; }

bool is_clock_intrinsic(std::string_view name) { return name == "llvm.x86.rdtsc"; }

}  // namespace weft::target
