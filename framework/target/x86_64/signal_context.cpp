#include "target/signal_context.hpp"

#include <ucontext.h>

namespace weft::target {

std::uintptr_t program_counter(const void* signal_context) {
  return static_cast<const ucontext_t*>(signal_context)->uc_mcontext.gregs[REG_RIP];
}

}  // namespace weft::target
