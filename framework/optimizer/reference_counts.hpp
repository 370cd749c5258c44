// Copying a std::shared_ptr adds one to a reference count (`take`), and destroying the copy
// subtracts one (`drop`), each by an atomic operation. Taking is delayed, so that the two can
// cancel:
//
//   call take, v0                 guard v1, true [] {call take, v0}
//   guard v1, true []      =>     finish 1
//   v2 = call drop, v0
//   finish v2
//
// Meanwhile the pointer that was copied keeps the object alive. So all that is delayed is done
// before anything that could drop that reference, or look at the count.
#pragma once

#include <optional>
#include <vector>

#include "ir/trace.hpp"

namespace weft::optimizer {

class Sweep;

class ReferenceCounts {
 public:
  std::optional<ir::Value> simplify(const ir::Operation& operation);
  /// Writes the delayed takes just before the operation, if it could drop a reference or see a
  /// count.
  void prepare(const ir::Operation& operation, Sweep& sweep);
  void take_all(Sweep& sweep);
  /// Adds the delayed takes to an exit, as deferred operations.
  void defer(ir::Snapshot& snapshot, Sweep& sweep) const;

 private:
  std::vector<ir::Operation> delayed_;
};

}  // namespace weft::optimizer
