// The tail calls of a native portal: its own, and those that the JIT hands back to it. Traces may
// go on through other handlers, so such a call may be of any signature in the chain.
#pragma once

#include <llvm/IR/Instructions.h>

#include <map>

namespace weft::translator {

class NativeTailCalls {
 public:
  /// A continuation is called once for a guest call, so it can afford to make ordinary calls.
  NativeTailCalls(llvm::Function& portal, bool is_continuation);

  /// The most words that a callee and its arguments take, over all signatures.
  [[nodiscard]] std::size_t most_words() const;

  /// Adds a case for each signature to the switch on what `weft_enter` returns. It calls the
  /// function in `values` on the words after that.
  void add_cases(llvm::SwitchInst& choice, llvm::Value* values) const;

 private:
  struct Signature {
    llvm::FunctionType* type;
    llvm::CallingConv::ID convention;
    llvm::AttributeList passing;
    llvm::CallInst::TailCallKind kind;
  };

  void pass_on_own_result(llvm::CallInst& call) const;

  llvm::Function& portal_;
  std::map<std::uint32_t, Signature> signatures_;  // By `tail_call_number`.
};

}  // namespace weft::translator
