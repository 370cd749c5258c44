#include "target/signal_context.hpp"

#include <ucontext.h>

namespace weft::target {

const int dwarf_stack_pointer = 7;
const int dwarf_frame_pointer = 6;

NativeFrame interrupted_frame(const void* signal_context) {
  const auto saved = [&](int index) -> std::uintptr_t {
    return static_cast<const ucontext_t*>(signal_context)->uc_mcontext.gregs[index];
  };
  return {saved(REG_RIP), saved(REG_RSP), saved(REG_RBP)};
}

}  // namespace weft::target
