// Reads the registers that the kernel saved for a signal handler.
#pragma once

#include <cstdint>

namespace weft::target {

/// The address of the instruction that a signal interrupted. `signal_context` is the third argument
/// of a handler that was installed with SA_SIGINFO, and such a handler may call this.
std::uintptr_t program_counter(const void* signal_context);

}  // namespace weft::target
