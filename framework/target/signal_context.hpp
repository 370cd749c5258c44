// Reads the registers that the kernel saved for a signal handler.
#pragma once

#include <cstdint>

namespace weft::target {

/// The registers that it takes to find a function's caller.
struct NativeFrame {
  std::uintptr_t program_counter;
  std::uintptr_t stack_pointer;
  std::uintptr_t frame_pointer;
};

/// The numbers by which call frame information knows two of those.
extern const int dwarf_stack_pointer;
extern const int dwarf_frame_pointer;

/// `signal_context` is the third argument of a handler that was installed with SA_SIGINFO, and such
/// a handler may call this.
NativeFrame interrupted_frame(const void* signal_context);

}  // namespace weft::target
