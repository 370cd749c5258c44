// Where a running call keeps its values.
//
// Any `evaluate` may collect, and so move objects. A value that must outlive one waits in a slot of
// the call's weft::Frame. The parser chooses the slots, so their indices are constants of a trace,
// and there they are registers.
#pragma once

#include <cstddef>
#include <weft/frame.hpp>
#include <weft/jit.hpp>

#include "value.hpp"

namespace sprig {

/// Holds the running closure. Parameters follow, then locals and temporaries, as on a stack.
inline constexpr std::size_t closure_slot = 0;

/// The slots from `first` up to, but without, `end`.
struct SlotRange {
  std::size_t first = 0;
  std::size_t end = 0;
};

/// One running call. It is passed by value, in two registers.
struct Activation {
  weft::FrameView slots;
  std::size_t depth;

  /// Reads a temporary and clears its slot. An object that is left in a slot stays alive, and a
  /// trace would have to make it.
  [[nodiscard]] Ref take(std::size_t slot) const {
    const Ref value = slots.get(slot);
    slots.set(slot, nil());
    return value;
  }

  WEFT_UNROLL_SAFE void clear(SlotRange range) const {
    for (std::size_t slot = range.first; slot < range.end; ++slot) {
      slots.set(slot, nil());
    }
  }

  [[nodiscard]] Ref captured_cell(std::size_t index) const {
    return cell_of(slots.get(closure_slot), index);
  }
};

/// A parameter or a local. Its slot holds its value, or a cell if some closure captures it. The
/// parser may learn that after it has made nodes for the variable, so they all point here.
struct Local {
  weft::Immutable<std::size_t> slot;
  weft::QuasiImmutable<bool> is_captured;

  /// Each definition makes a new variable, so closures from two rounds of a loop share nothing.
  void define(Activation frame, Ref value) const {
    frame.slots.set(slot, is_captured ? make_cell(value) : value);
  }

  [[nodiscard]] Ref get(Activation frame) const {
    const Ref held = frame.slots.get(slot);
    return is_captured ? cell_content(held) : held;
  }

  void set(Activation frame, Ref value) const {
    if (is_captured) {
      set_cell_content(frame.slots.get(slot), value);
    } else {
      frame.slots.set(slot, value);
    }
  }
};

/// Where a new closure finds one of its cells, in the call that makes it.
struct Capture {
  enum class From : bool { Slot, Closure };

  From from;
  std::size_t index;

  [[nodiscard]] Ref cell(Activation frame) const {
    return from == From::Slot ? frame.slots.get(index) : frame.captured_cell(index);
  }

  friend bool operator==(Capture, Capture) = default;
};

}  // namespace sprig
