#include "interpreter/interrupts.hpp"

#include <atomic>

#include "debugging/stopping.hpp"
#include "interpreter/interpreter.hpp"
#include "loading/loader.hpp"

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

bool has_stop_request() noexcept { return is_stop_requested; }

Ref serve_interrupt(Vm& vm, Depth depth) {
  vm.processes.has_deferred_interrupt = vm.processes.is_locked;
  if (vm.processes.is_locked) {
    return nil();
  }
  if (is_stop_requested.exchange(false)) {
    return stop_or_debug(vm, Stop::interrupt(), depth) == unwinding() ? unwinding() : nil();
  }
  // Near an overflow there is no room for more guest code, which waits for the next interrupt.
  if (depth > overflow_depth / 10 * 9 || is_close_to_overflow(vm, depth)) {
    return nil();
  }
  if (vm.processes.alarm.take_ring() &&
      send(vm, "wakeSleepers", depth, kernel_class(vm, "Processor").object.get()) == unwinding()) {
    return unwinding();
  }
  if (vm.is_mourning) {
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
