#include "interpreter/interrupts.hpp"

#include <atomic>

#include "interpreter/interpreter.hpp"

namespace st {
namespace {

/// Global, because a signal handler can reach nothing else.
std::atomic<bool> is_stop_requested;

}  // namespace

void request_stop() noexcept {
  is_stop_requested = true;
  weft::interrupt();
}

void cancel_stop_request() noexcept { is_stop_requested = false; }

Ref serve_interrupt(Vm& vm, Depth depth) {
  if (is_stop_requested.exchange(false)) {
    return stop(vm, Stop("Interrupted"));
  }
  // Near an overflow there is no room for the blocks. They wait for the next collection.
  if (vm.is_mourning || depth > overflow_depth / 10 * 9) {
    return nil();
  }
  const Ref ephemeron = weft::next_to_mourn();
  if (ephemeron.is_null()) {
    return nil();
  }
  vm.is_mourning = true;
  const Ref system = vm.global("system", Space::Kernel).value.get();
  const Ref result = send(vm, "mournFrom:", depth, system, ephemeron);
  vm.is_mourning = false;
  return result == unwinding() ? result : nil();
}

void MourningAlarm::visit_weak(weft::RootVisitor& /*visitor*/) {
  if (vm_.has_ephemerons) {
    weft::interrupt();
  }
}

}  // namespace st
