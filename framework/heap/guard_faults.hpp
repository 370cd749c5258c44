// The heap's handler of SIGSEGV. It breaks the seal of frames that are written, and explains the
// fault of a guest stack that has run into its guard.
#pragma once

namespace weft::heap {

/// Returns whether this thread's faults reach the handler from now on. A host that has its own
/// keeps it, and any other fault has its usual effect.
bool catch_faults();

}  // namespace weft::heap
