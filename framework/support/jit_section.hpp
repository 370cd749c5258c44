// Brackets work of the JIT that allocates, or that computes with floats, on the guest's thread.
#pragma once

#include <optional>
#include <utility>

#include "support/guest_state.hpp"
#include "support/signals.hpp"

namespace weft::support {

/// While it lives, no signal handler interrupts the JIT, and afterwards the guest finds `errno` and
/// the floating-point flags as it left them. The outermost one costs two system calls.
class JitSection {
 public:
  JitSection() {
    if (!is_open) {
      signals_.emplace(BlockedSignals::interruptions());
      is_open = true;
    }
  }
  JitSection(const JitSection&) = delete;
  JitSection& operator=(const JitSection&) = delete;
  ~JitSection() { is_open = !signals_; }

  SavedGuestState& guest_state() { return guest_state_; }

 private:
  static inline thread_local constinit bool is_open = false;

  std::optional<BlockedSignals> signals_;
  SavedGuestState guest_state_;
};

}  // namespace weft::support
