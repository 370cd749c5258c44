// The syntax tree, which is also the interpreter.
//
// A trace starts at a constant node: a loop, or a function's body. Every field that evaluation
// reads is Immutable, so the children of a constant node are constants too, and each virtual call
// folds to its target. The tree vanishes, and the guest's own work is left.
//
// Any node may collect, and so move objects. A value that must outlive the evaluation of another
// waits in a slot of the call's weft::Frame. The parser chooses the slots, so their indices are
// constants of a trace, and there they are registers.
#pragma once

#include <cstddef>
#include <memory>
#include <weft/call_depth.hpp>
#include <weft/frame.hpp>
#include <weft/heap.hpp>
#include <weft/jit.hpp>

#include "error.hpp"
#include "value.hpp"

namespace lox {

/// Holds the running closure. `this` and the parameters follow, then locals and temporaries.
inline constexpr std::size_t closure_slot = 0;

/// One running call. It is passed by value, in two registers.
struct Activation {
  weft::FrameView slots;
  weft::CallDepth depth;

  /// Reads a temporary and clears its slot. An object that is left in a slot stays alive, and a
  /// trace would have to make it.
  [[nodiscard]] Ref take(std::size_t slot) const {
    const Ref value = slots.get(slot);
    slots.set(slot, nil());
    return value;
  }

  [[nodiscard]] Activation from(std::size_t slot) const { return {slots.from(slot), depth}; }
  [[nodiscard]] Ref captured(std::size_t index) const {
    return part_of(slots.get(closure_slot), index);
  }
};

class Node {
 public:
  Node() = default;
  Node(const Node&) = delete;
  Node& operator=(const Node&) = delete;
  virtual ~Node() = default;
};

class Expression : public Node {
 public:
  [[nodiscard]] virtual Ref evaluate(Activation frame) const = 0;
};

class Statement : public Node {
 public:
  /// Returns no_value(), or else the result of its function: an exception would be far too slow.
  [[nodiscard]] virtual Ref execute(Activation frame) const = 0;
};

using ExpressionPtr = std::unique_ptr<const Expression>;
using StatementPtr = std::unique_ptr<const Statement>;

using Operand = weft::Immutable<ExpressionPtr>;
using Body = weft::Immutable<StatementPtr>;
using Index = weft::Immutable<std::size_t>;

/// Objects move here. There is one in each call, and in each round of a loop.
inline void collect_if_needed(const Place& place) {
  try {
    weft::safepoint();
  } catch (const weft::OutOfMemory&) {
    fail(place, "Out of memory.");
  }
}

}  // namespace lox
