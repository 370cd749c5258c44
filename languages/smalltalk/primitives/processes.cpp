// Coroutines, on which the kernel builds processes and generators, and the scheduler's lock.
//
// A Coroutine is the object of one of Weft's guest stacks. Guests name the main stack by nil.
#include <cstdio>
#include <utility>
#include <weft/guest_stack.hpp>
#include <weft/room.hpp>

#include "interpreter/interpreter.hpp"
#include "interpreter/interrupts.hpp"
#include "loading/loader.hpp"
#include "primitives/primitives.hpp"

namespace st {
namespace {

/// Keeps what belongs to one stack while others run.
///
/// A collection unwinds an unreachable stack in the midst of another one, and the Layers::Extents
/// on it then put their scopes back. So each wake-up notes the scope that it displaces, and the
/// bottom of the stack restores that; see Bottom.
class StackSwitch {
 public:
  explicit StackSwitch(Vm& vm)
      : vm_(vm), scope_(vm.layers.scope()), was_mourning_(vm.is_mourning) {}
  StackSwitch(const StackSwitch&) = delete;
  StackSwitch& operator=(const StackSwitch&) = delete;
  [[gnu::always_inline]] ~StackSwitch() {
    vm_.processes.displaced_scope = vm_.layers.scope();
    vm_.layers.set_scope(scope_);
  }

  /// Only a real switch comes here, and not the unwinding of an unreachable stack.
  void come_back(Ref coroutine) const {
    vm_.is_mourning = was_mourning_;
    vm_.processes.running.set(coroutine);
  }

 private:
  Vm& vm_;
  ScopeId scope_;
  bool was_mourning_;
};

/// Lives in the outermost call of a coroutine.
class Bottom {
 public:
  explicit Bottom(Vm& vm) : vm_(vm) { vm.processes.running.set(weft::running_stack()); }
  Bottom(const Bottom&) = delete;
  Bottom& operator=(const Bottom&) = delete;
  ~Bottom() { vm_.layers.set_scope(vm_.processes.displaced_scope); }

 private:
  Vm& vm_;
};

template <class Switch>
[[gnu::always_inline]] inline Ref switching(Vm& vm, Switch action) {
  const weft::Frame home(1);
  home.set(0, vm.processes.running.get());
  const StackSwitch away(vm);
  try {
    const Ref result = action();
    away.come_back(home.get(0));
    return result;
  } catch (const std::exception&) {
    away.come_back(home.get(0));
    throw;
  }
}

// ---- The bottoms of the stacks -----------------------------------------------------------------

/// Sends a message at the bottom of a coroutine, where nobody is left to catch a C++ exception.
template <class... Refs>
Ref send_at_bottom(Vm& vm, const char* selector, Ref receiver, Refs... arguments) {
  return stopping_at_errors(
      vm, [&] { return send(vm, selector, coroutine_depth, receiver, arguments...); });
}

/// A `^` or a stop that leaves the generator goes on in the stack that has resumed it.
Ref run_generator(Vm& vm, Ref generator) {
  const Bottom bottom(vm);
  return send_at_bottom(vm, "run", generator);
}

/// An unhandled error ends only this process, but Ctrl-C stops the main one too. A stop that lets
/// no more guest code run goes straight to the main stack.
Ref run_process(Vm& vm) {
  const Bottom bottom(vm);
  vm.layers.set_scope(Layers::empty_scope);
  vm.is_mourning = false;
  const weft::QuasiImmutableRoot& processor = kernel_class(vm, "Processor").object;
  std::optional<Stop> interrupt;
  if (send_at_bottom(vm, "runActive", processor.get()) == unwinding() && vm.stop) {
    if (!vm.stop->runs_ensure_blocks()) {
      return unwinding();
    }
    if (vm.stop->is_interrupt()) {
      interrupt = std::move(vm.stop);
    } else {
      std::fflush(stdout);
      const std::string report = vm.stop->take_report();
      std::fprintf(stderr, "%s%s  in a process, which has ended\n", report.c_str(),
                   report.empty() ? "" : "\n");
    }
    vm.stop.reset();
  }
  vm.processes.is_locked = true;
  const Ref next = weft::follow(
      send_at_bottom(vm, "finishActive:", processor.get(), boolean(interrupt.has_value())));
  if (next == unwinding() || weft::has_ended(as_stack(next)) || next == weft::running_stack()) {
    return stop(vm,
                Stop::at_once(vm.stop ? vm.stop->take_report() : "Error: the scheduler is broken"));
  }
  weft::set_resumer(as_stack(next));
  if (!interrupt) {
    return nil();
  }
  vm.processes.is_locked = false;
  return stop(vm, std::move(*interrupt));
}

// ---- Coroutine ---------------------------------------------------------------------------------

template <bool IsProcess>
WEFT_DONT_LOOK_INSIDE Ref make_coroutine(Vm& vm, Arguments /*arguments*/) {
  if (!vm.processes.has_coroutines) {
    vm.processes.has_coroutines.set(true);
  }
  const ClassIndex index = kernel_class(vm, "Coroutine").index;
  return weft::with_room([&vm, index] {
    return weft::make_guest_stack(
        index, [&vm](Ref first) { return IsProcess ? run_process(vm) : run_generator(vm, first); },
        coroutine_stack_bytes);
  });
}

Ref running_coroutine(Vm& vm, Arguments /*arguments*/) {
  return guest_value(vm.processes.running.get());
}

Ref resume_coroutine(Vm& vm, Arguments arguments) {
  return switching(vm, [arguments] { return weft::resume(arguments[0], arguments[1]); });
}

Ref suspend_coroutine(Vm& vm, Arguments /*arguments*/) {
  return switching(vm, [] { return weft::suspend(nil()); });
}

Ref transfer_to_coroutine(Vm& vm, Arguments arguments) {
  return switching(vm, [arguments] { return weft::transfer(as_stack(arguments[1]), nil()); });
}

// ---- Processor ---------------------------------------------------------------------------------

/// An overflow is signalled before the scheduler starts its work, and so never in the midst of it.
Ref lock_scheduler(Vm& vm, Arguments arguments) {
  if (weft::is_too_deep(arguments.depth, watched_depth) && arguments.depth < overflow_depth &&
      is_close_to_overflow(vm, arguments.depth)) [[unlikely]] {
    return overflow(vm);
  }
  vm.processes.is_locked = true;
  return arguments[0];
}

Ref unlock_scheduler(Vm& vm, Arguments arguments) {
  vm.processes.is_locked = false;
  if (vm.processes.has_deferred_interrupt) [[unlikely]] {
    return serve_interrupt(vm, arguments.depth) == unwinding() ? unwinding() : arguments[0];
  }
  return arguments[0];
}

WEFT_DONT_LOOK_INSIDE Ref is_interrupted(Vm& vm, Arguments /*arguments*/) {
  const bool is_stopping = has_stop_request();
  vm.processes.has_deferred_interrupt |= is_stopping;
  return boolean(is_stopping);
}

/// The argument counts as `system ticks` does.
WEFT_DONT_LOOK_INSIDE Ref set_alarm(Vm& vm, Arguments arguments) {
  constexpr std::size_t latest = std::size_t{1} << 52;  // Over a century, and still no overflow.
  if (!is_index(arguments[1], latest)) {
    return failed();
  }
  vm.processes.alarm.set(vm.start_time +
                         std::chrono::microseconds(weft::unbox_integer(arguments[1])));
  return arguments[0];
}

}  // namespace

void install_process_primitives(Vm& vm) {
  install(vm, "Coroutine", {{"resume:", resume_coroutine}});
  install(vm, "Coroutine class",
          {
              {"forProcess", make_coroutine<true>},
              {"forGenerator", make_coroutine<false>},
              {"running", running_coroutine},
              {"suspend", suspend_coroutine},
              {"transferTo:", transfer_to_coroutine},
          });
  install(vm, "Processor class",
          {
              {"lock", lock_scheduler},
              {"unlock", unlock_scheduler},
              {"isInterrupted", is_interrupted},
              {"setAlarm:", set_alarm},
          });
}

}  // namespace st
