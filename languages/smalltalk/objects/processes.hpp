// What the VM knows of processes and generators. Their scheduler is Smalltalk, in
// kernel/processes/.
#pragma once

#include "layers/composition.hpp"
#include "objects/alarm.hpp"

namespace st {

struct Processes {
  explicit Processes(const weft::Heap& heap) : alarm([&heap] { heap.interrupt(); }) {}

  /// Until the first Coroutine is made, a `^` need not ask which stack its method is on.
  weft::QuasiImmutable<bool> has_coroutines;
  /// The running Coroutine, or nil for the main stack. A trace reads this without a call.
  weft::Root running{nil()};

  /// The scheduler's lists are being changed, so no other guest code may run at a safepoint.
  bool is_locked = false;
  bool has_deferred_interrupt = false;

  /// The scoped layers of the stack that was left last; see StackSwitch.
  ScopeId displaced_scope = {};
  /// Rings when a Delay ends, so that its process can preempt a busy one.
  Alarm alarm;
};

}  // namespace st
