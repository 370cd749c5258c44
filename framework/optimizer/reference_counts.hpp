// Copying a std::shared_ptr takes a share of its object, and destroying the copy drops that, each
// by an atomic operation. Taking is delayed, so that the two can cancel:
//
//   call take, v0                 guard v1, true [] {call take, v0}
//   guard v1, true []      =>     finish 1
//   v2 = call drop, v0
//   finish v2
//
// Meanwhile the object lives by the share of the pointer that was copied. So all that is delayed
// is done before anything that could drop that one, or look at the count.
#pragma once

#include <optional>
#include <vector>

#include "ir/trace.hpp"

namespace weft::optimizer {

class Sweep;

class ReferenceCounts {
 public:
  std::optional<ir::Value> simplify(const ir::Operation& operation);
  /// Takes the delayed shares just before the operation, if it needs that.
  void prepare(const ir::Operation& operation, Sweep& sweep);
  void take_all(Sweep& sweep);
  /// Adds them to an exit.
  void defer(ir::Snapshot& snapshot, Sweep& sweep) const;

 private:
  std::vector<ir::Operation> delayed_;
};

}  // namespace weft::optimizer
