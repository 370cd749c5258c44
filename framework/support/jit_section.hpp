// Brackets work of the JIT that allocates, or that computes with floats, on the guest's thread.
#pragma once

#include "support/guest_state.hpp"
#include "support/signals.hpp"

namespace weft::support {

/// While it lives, no signal handler interrupts the JIT, and afterwards the guest finds `errno` and
/// the floating-point flags as it left them. It costs two system calls.
struct JitSection {
  BlockedSignals signals = BlockedSignals::interruptions();
  SavedGuestState guest_state;
};

}  // namespace weft::support
