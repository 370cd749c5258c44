// LLVM's code generator, less the passes that cost a trace more time than they give back.
//
// Not all of them have a flag that turns them off, so they are dropped as they are added.
#pragma once

#include <llvm/CodeGen/TargetPassConfig.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/PassInfo.h>

#include <algorithm>
#include <array>
#include <memory>

#include "target/llvm_hooks.hpp"

namespace weft::backend {

class CodeGeneratorPasses : public llvm::legacy::PassManager {
 public:
  void add(llvm::Pass* added) override {
    std::unique_ptr<llvm::Pass> pass(added);
    if (auto* config = dynamic_cast<llvm::TargetPassConfig*>(pass.get())) {
      config->setEnableTailMerge(false);  // Merging tails compares every exit with every other.
    }
    const llvm::PassInfo* info = llvm::Pass::lookupPassInfo(pass->getPassID());
    if (info == nullptr || !is_dropped(info->getPassArgument())) {
      PassManager::add(pass.release());
    }
  }

 private:
  static bool is_dropped(llvm::StringRef name) {
    return std::ranges::count(dropped, name) != 0 || target::is_needless_pass(name);
  }

  static constexpr auto dropped = std::to_array<llvm::StringLiteral>({
      // Slow on hundreds of exits, and they add to the values that each exit keeps alive.
      "loop-reduce",
      "canon-freeze",
      "consthoist",
      // Slow too, and a trace's blocks are too short and its branches too lopsided to gain.
      "early-ifcvt",
      "machine-scheduler",
      // These look for what no trace holds.
      "atomic-expand",
      "expand-large-div-rem",
      "expand-large-fp-convert",
      "expand-memcmp",
      "expand-reductions",
      "expandvp",
      "interleaved-access",
      "livedebugvalues",  // The log asks for lines, but never for variables.
      "lower-constant-intrinsics",
      "mergeicmps",
      "partially-inline-libcalls",
      "replace-with-veclib",
      "scalarize-masked-mem-intrin",
      "tlshoist",
  });
};

}  // namespace weft::backend
