// Applies what is known of a heap's primitives:
//
//   v1 = call box_float, v0                 v1 = call box_float, v0    (now dead)
//   v2 = call class_index, v1          =>   finish 4, v0
//   v3 = call unbox_float, v1
//   finish v2, v3
//
// A guard on one test tells the results of the others. A test of a constant immediate, or of an
// object made in the trace, is computed from its own body. A barrier goes if it can do nothing.
#pragma once

#include <optional>

#include "ir/primitive.hpp"
#include "optimizer/by_variable.hpp"

namespace weft::optimizer {

class Sweep;

class Boxes {
 public:
  std::optional<ir::Value> simplify(ir::Operation& operation, Sweep& sweep) const;
  /// If `test` is the variable of a test's call, learns from its result which kind of box was
  /// tested.
  void learn_test_result(ir::Value test, ir::Value result, const Sweep& sweep);
  void learn_pair(ir::Value variable, const ir::Primitive& box) {
    pairs_.emplace(variable.id(), &box);
  }

  /// The box primitive that `value` is known to come from, or null. It stands for its *pair*:
  /// itself and its unbox.
  [[nodiscard]] const ir::Primitive* pair_of(ir::Value value, const Sweep& sweep) const;

 private:
  ByVariable<const ir::Primitive*> pairs_;
};

/// Whether a Ref is known not to be the address of an object.
bool is_immediate(ir::Value value, const Sweep& sweep);

/// The number in `value`, if that is a box made by `box`, or a constant that could have been.
std::optional<ir::Value> contents_of(ir::Value value, const ir::Primitive& box, Sweep& sweep);

}  // namespace weft::optimizer
