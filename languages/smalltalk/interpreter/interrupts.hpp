// What makes a safepoint answer true: Ctrl-C, the end of a Delay, or a collection that may have
// fired ephemerons.
#pragma once

#include "objects/vm.hpp"

namespace st {

/// Stops the guest at its next safepoint. Safe in a signal handler.
void request_stop() noexcept;

/// Drops a request that came too late for the guest that it was meant for.
void cancel_stop_request() noexcept;

[[nodiscard]] bool has_stop_request() noexcept;

/// Returns nil or unwinding().
[[gnu::cold]] Ref serve_interrupt(Vm& vm, Depth depth);

/// Interrupts the guest after each collection, once it uses ephemerons, so that it mourns them.
class MourningAlarm final : weft::RootProvider {
 public:
  explicit MourningAlarm(const Vm& vm) : vm_(vm) {}

 private:
  void visit_weak(weft::RootVisitor& visitor) override;

  const Vm& vm_;
  weft::RootRegistration registration_{*this, {.on_become = weft::RootPolicy::OnBecome::Nothing}};
};

}  // namespace st
