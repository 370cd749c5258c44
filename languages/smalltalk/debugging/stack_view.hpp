// The activations as a programmer should see them. Reports, the debugger and thisContext all leave
// out how handlers and the scheduler work, and a report leaves out what lies below the debugger's
// own evaluation.
#pragma once

#include <string>
#include <vector>
#include <weft/backtrace.hpp>

#include "objects/vm.hpp"

namespace st {

/// Ends a report at the place where it stands. The debugger evaluates above one.
class Floor {
 public:
  Floor() = default;

 private:
  weft::ActivationFrame frame_{0};
  weft::CallSite site_{frame_.view(), nullptr};
};

[[nodiscard]] bool is_above_floor();

[[nodiscard]] CodePosition position_of(const Vm& vm, const weft::Caller& caller);

/// `caller` if it is in the view, or else the next one that is. There may be none. Unlike a report,
/// a Context's senders go on below a Floor.
[[nodiscard]] weft::Caller first_in_view(const Vm& vm, weft::Caller caller,
                                         bool passes_floors = false);

/// The whole view, innermost first. It starts where an exception was signalled.
[[nodiscard]] std::vector<weft::Caller> stack_view(Vm& vm);

/// The two ends of that view, with a line break before each activation.
[[nodiscard]] std::string describe_stack(Vm& vm);

/// Does nothing if `reason` has one, or is an exit.
void add_backtrace(Vm& vm, Stop& reason);

}  // namespace st
