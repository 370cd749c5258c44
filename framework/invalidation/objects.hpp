// The objects that traces treat as constants.
//
// A trace names such an object by a handle, the address of a cell that the collector updates. All
// cells are weak, so the JIT never lengthens a life: when the object dies or is changed by a
// become, the traces that know it are invalidated. That suits running code too. It notices straight
// after the call that collected, and whatever it needs to leave is in its frames.
#pragma once

#include "invalidation/frozen.hpp"
#include "weft/collector.hpp"

namespace weft::invalidation {

struct ObjectCell {
  Ref object;
  Watchers dependents = {};
};

class ObjectConstants {
 public:
  /// A constant for the bits of a reference. If the heap refuses, `user` is invalidated.
  ir::Value constant_for(ir::Word reference, const std::shared_ptr<Dependent>& user);
  /// Makes `user` depend on a handle that it has from another trace.
  void add_user_of(ir::Value handle, const std::shared_ptr<Dependent>& user);

  // Each of these adds the dependents that it invalidates.
  void visit(RootVisitor& visitor, Dependents& invalidated);
  void forget(Ref object, Dependents& invalidated);
  void forget_all(Dependents& invalidated);

 private:
  std::shared_ptr<ObjectCell>* find(Ref object);
  static void add_user(const std::shared_ptr<ObjectCell>& cell,
                       const std::shared_ptr<Dependent>& user);

  std::vector<std::shared_ptr<ObjectCell>> cells_;
  std::unordered_map<ir::Word, std::size_t> indices_;  // By address; empty once objects have moved.
};

}  // namespace weft::invalidation
