// Non-local return, with no list of activations.
//
// A method whose blocks say `^` makes a small object, its home mark, which they capture. Such a
// block leaves its answer in the mark and unwinds; each method that has a mark looks whether it is
// meant. In a trace that inlines both, the mark is never allocated.
#pragma once

#include "interpreter/interpreter.hpp"

namespace st::home {

enum : std::size_t {
  state,  ///< True while the method runs, an unwind epoch while a block returns to it, then false.
  answer,
};

inline Ref make() { return weft::allocate_with(home_class, boolean(true), nil()); }

/// Does `^ value` for `block`, whose self is `self`.
inline Ref return_to(Vm& vm, Ref mark, Ref value, Ref self, Ref block, Depth depth) {
  if (weft::slot(mark, state) == boolean(false)) [[unlikely]] {
    return send(vm, "escapedBlock:", depth, self, block);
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
