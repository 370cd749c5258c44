// Non-local return, with no list of activations.
//
// A method whose blocks say `^` makes a small object, its home mark, which they capture. Such a
// block leaves its answer in the mark and unwinds; each method that has a mark looks whether it is
// meant. In a trace that inlines both, the mark is never allocated.
#pragma once

#include <weft/guest_stack.hpp>

#include "interpreter/interpreter.hpp"

namespace st::home {

enum : std::size_t {
  state,  ///< True while the method runs, an unwind epoch while a block returns to it, then false.
  answer,
  coroutine,  ///< The one that the method runs on. A mark without this slot is of the main stack.
};

/// This and the test below stay out of the dispatch loop, which most programs run without them.
[[gnu::noinline]] inline Ref make_with_coroutine(const Vm& vm) {
  return weft::allocate_with(home_class, boolean(true), nil(), vm.processes.running.get());
}

inline Ref make(const Vm& vm) {
  if (vm.processes.has_coroutines) [[unlikely]] {
    return make_with_coroutine(vm);
  }
  return weft::allocate_with(home_class, boolean(true), nil());
}

/// Whether unwinding leads to the method of `mark`. It goes on from a generator into its reader.
[[gnu::noinline]] inline bool is_within_reach(const Vm& vm, Ref mark) {
  const Ref owner = weft::slot_count(mark) > coroutine ? weft::slot(mark, coroutine) : nil();
  return owner == vm.processes.running.get() || weft::is_in_resumer_chain(as_stack(owner));
}

/// Does `^ value` for `block`, whose self is `self`.
inline Ref return_to(Vm& vm, Ref mark, Ref value, Ref self, Ref block, Depth depth) {
  if (weft::slot(mark, state) == boolean(false)) [[unlikely]] {
    return send(vm, "escapedBlock:", depth, self, block);
  }
  if (vm.processes.has_coroutines && !is_within_reach(vm, mark)) [[unlikely]] {
    return send(vm, "strayBlock:", depth, self, block);
  }
  weft::set_slot(mark, state, weft::box_integer(vm.unwind_epoch));
  weft::set_slot(mark, answer, value);
  return unwinding();
}

/// Ends the method of `mark`, whose instructions have answered `result`.
inline Ref leave(const Vm& vm, Ref mark, Ref result) {
  const Ref was = weft::slot(mark, state);
  weft::set_slot(mark, state, boolean(false));
  const bool is_meant =
      result == unwinding() && weft::is_integer(was) && weft::unbox_integer(was) == vm.unwind_epoch;
  return is_meant ? weft::slot(mark, answer) : result;
}

}  // namespace st::home
