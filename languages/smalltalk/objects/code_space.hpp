// Owns all Code, and frees that of transient text when nothing can run it any more.
//
// Closures and waiting processes may run it too, so the heap is made to know. A transient method or
// script has an object, its keeper, which each of its frames, closures and Method objects holds.
// Code is dead once no table points to it and its keeper has died. The keeper also holds the
// literals, so that a block which only they lead to keeps nothing alive.
//
// Destroying the code's Immutables throws away the traces that have read them. `forget_code` also
// drops what the JIT has learnt of it, which would mislead it about the next code at that address.
#pragma once

#include <deque>
#include <map>
#include <vector>

#include "objects/code.hpp"

namespace st {

class CodeSpace {
 public:
  Code& new_code();

  /// Lets position_of() find the instructions of `code`, which must have been linked.
  void index(const Code& code);
  [[nodiscard]] CodePosition position_of(const Instruction* instruction) const;

  /// Gives a method, a script or a layered method its keeper. Its blocks must have been linked.
  void make_transient(Code& code);

  /// Call before `source` is compiled. Collects if enough may have died to pay for that, which
  /// includes a visit to each of the `roots` outside of code.
  void prepare_for(const Source& source, std::size_t roots);

  /// A full collection of the heap, and of code with it.
  void collect();

 private:
  void free(Code& code);

  std::deque<Code> codes_;
  std::map<const Instruction*, const Code*> by_first_instruction_;
  std::vector<Code*> unused_;
  std::vector<Code*> transient_;
  std::size_t new_bytes_ = 0;  // About what was compiled since the last collection.
};

}  // namespace st
