#pragma once

#include <llvm/Support/CommandLine.h>

namespace weft::support {

/// Skylake and its kin do not cache the decoding of a jump that touches a 32-byte boundary, and
/// both a dispatch loop and a trace are mostly jumps. LLVM has only a global switch for this.
inline void keep_jumps_off_boundaries() {
  [[maybe_unused]] static const bool is_set = [] {
    auto* option = llvm::cl::getRegisteredOptions().lookup("x86-branches-within-32B-boundaries");
    return option != nullptr && !option->addOccurrence(0, option->ArgStr, "true");
  }();
}

}  // namespace weft::support
