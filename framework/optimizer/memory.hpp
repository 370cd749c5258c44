// Remembers what lies in memory, so that a load takes its value from an earlier load or store, and
// a store of what is already there goes:
//
//   store v0, v1 alias=2          store v0, v1 alias=2
//   store v2, 7 alias=3    =>     store v2, 7 alias=3
//   v3 = load v0 alias=2          finish v1
//   finish v3
//
// Two accesses with one base are compared by their offsets, and others by their sides of the
// guest's stack and by their alias classes. This pass delays no store, so an exit finds memory as
// the interpreter would have left it.
#pragma once

#include <optional>
#include <vector>

#include "ir/trace.hpp"

namespace weft::optimizer {

class Sweep;

class Memory {
 public:
  struct Cell {
    ir::Value base;  ///< Value() if `offset` is a constant address.
    ir::Word offset;
    ir::AliasId alias;
    ir::Value value;
    /// Alias classes promise what a load of this class sees, not that the bytes are untouched:
    /// C++ may reuse storage for another type. Only an undisturbed cell makes a store needless.
    bool undisturbed = true;
    ir::Flags flags = {};  ///< They say on which side of the guest's stack it is.
  };

  std::optional<ir::Value> simplify(const ir::Operation& operation, Sweep& sweep) const;
  void learn(const ir::Operation& operation, const Sweep& sweep);

  /// The cell with the address, type and class of `like`.
  [[nodiscard]] const Cell* find(const Cell& like) const;

  void remember(const Cell& cell);

  std::vector<Cell> cells;  ///< Oldest first.

 private:
  /// The address of a guest call's record.
  struct Record {
    ir::Value base;
    ir::Word offset;

    friend bool operator==(Record, Record) = default;
  };
  struct Nesting {
    Record caller;
    Record callee;
  };

  [[nodiscard]] bool is_in_a_caller_of(const Cell& outer, const Cell& inner) const;

  std::vector<Nesting> nestings_;  // Oldest first.
};

}  // namespace weft::optimizer
