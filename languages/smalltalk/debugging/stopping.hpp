// The ways into the debugger.
#pragma once

#include "objects/vm.hpp"

namespace st {

/// Lets the debugger, if there is one, look at the guest before `reason` stops it. Returns the
/// value with which the user resumes it, or else unwinding().
[[gnu::cold]] Ref stop_or_debug(Vm& vm, Stop reason, Depth depth, bool is_halt = false);

/// For an error that nothing can follow. `outcome` is what its signal has answered. If that is a
/// value, the debugger is told that it cannot resume. Returns unwinding().
[[gnu::cold]] Ref refuse_resumption(Vm& vm, Ref outcome, Depth depth);

}  // namespace st
