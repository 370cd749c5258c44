// Keeps the slots of frames in registers, by delaying their stores. A frame that ends before
// anyone looks is never written; an exit gets the pending stores as deferred operations:
//
//   store v0, v1 alias=frame_slot           guard v2, true [] {store v0, v1 alias=frame_slot}
//   guard v2, true []                  =>   store v0, v3 alias=frame_slot
//   store v0, v3 alias=frame_slot           leave
//   leave
//
// A frame that is pushed in the trace is *fresh* until its address escapes: no other pointer leads
// to it, so only a collection makes it be written. Two other frames may be one, so using the second
// writes the first. The zone's top is delayed like a slot, and storing it ends the frames above.
//
// The thread's record of its exceptions is delayed too, up to the next call.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "ir/trace.hpp"

namespace weft::optimizer {

class Sweep;

class Frames {
 public:
  /// A word of the stack zone, at `base + offset`, with the value that the trace last gave it.
  struct Cell {
    ir::Value base;  ///< Value() if `offset` is a constant address.
    ir::Word offset;
    ir::AliasId alias;
    ir::Value value = {};
    ir::Value in_memory = {};  ///< What the memory really holds, or Value() if that is not known.
    ir::Origin origin = {};
    bool is_stack_slot =
        false;  ///< It is in the guest's own stack, and not in the zone. See stack_slots.hpp.

    [[nodiscard]] bool is_at(const Cell& other) const {
      return base == other.base && offset == other.offset && alias == other.alias;
    }
    [[nodiscard]] bool is_pending() const { return value != in_memory; }
  };
  using Test = std::function<bool(const Cell&)>;

  std::optional<ir::Value> simplify(const ir::Operation& operation, Sweep& sweep);
  /// Writes what the operation may look at, just before it.
  void prepare(const ir::Operation& operation, Sweep& sweep);
  void learn(const ir::Operation& operation, const Sweep& sweep);
  /// Adds the pending stores to an exit.
  void defer(ir::Snapshot& snapshot) const;

  /// Writes the pending stores of the cells that `which` accepts, and forgets those cells.
  void release(const Test& which, Sweep& sweep);
  /// Notes that `address` has escaped, so that a frame which it points into is no longer fresh.
  void escape(ir::Value address, const Sweep& sweep);
  /// Whether frames are known to lie at constant offsets from `base`.
  [[nodiscard]] bool is_base(ir::Value base) const;
  [[nodiscard]] bool is_fresh(ir::Value base) const;
  /// The cell at the place of `like`, or null.
  [[nodiscard]] const Cell* find(const Cell& like) const;
  Cell* find(const Cell& like) { return const_cast<Cell*>(std::as_const(*this).find(like)); }

  std::vector<Cell> cells;
  std::vector<ir::Value> fresh;  ///< The bases of fresh frames.

 private:
  [[nodiscard]] ir::Operation store_of(const Cell& cell) const;
  void write(const Test& which, Sweep& sweep);
  void move_top(const Cell& top, ir::Value to, Sweep& sweep);
};

}  // namespace weft::optimizer
