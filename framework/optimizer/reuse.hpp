// A pure operation, or an elidable call, that was done before on the same operands is not done
// again:
//
//   v2 = mul v0, v1               v2 = mul v0, v1
//   v3 = mul v0, v1        =>     finish v2, v2
//   finish v2, v3
//
// An elidable call that gets the address of a local is left alone: the caller may have put another
// value there.
#pragma once

#include <optional>
#include <vector>

#include "ir/trace.hpp"

namespace weft::optimizer {

class Sweep;

class Reuse {
 public:
  [[nodiscard]] std::optional<ir::Value> simplify(const ir::Operation& operation) const;
  void learn(const ir::Operation& operation, const Sweep& sweep);
  void forget_addresses();

 private:
  /// The index in `done_` of the entry that is like `operation`, or of the gap where that would be.
  [[nodiscard]] std::size_t index_of(const ir::Operation& operation) const;
  void add(const ir::Operation& definition);
  template <class Test>
  void rebuild(std::size_t size, const Test& keeps);

  // The operations that have been done, as pointers to the sweep's definitions. The hash table is
  // open, since it is copied at every branch.
  std::vector<const ir::Operation*> done_ = std::vector<const ir::Operation*>(64);
  std::size_t count_ = 0;
};

}  // namespace weft::optimizer
