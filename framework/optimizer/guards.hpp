// Past a guard, its value is a constant. So a second guard on it goes, and its users fold:
//
//   v1 = eq v0, 5                 v1 = eq v0, 5
//   guard v1, true         =>     guard v1, true
//   v2 = add v0, 1                finish 6
//   finish v2
//
// Likewise, past an `assume` that two variables are equal, the older one stands for both.
//
// A `guard_valid` goes if nothing since the last one could have invalidated the code, and a `late`
// guard if one of its kind stands before it in the same round. If its condition is the same in
// every round, one before the loop will do.
#pragma once

#include <optional>
#include <utility>

#include "ir/trace.hpp"
#include "optimizer/by_variable.hpp"

namespace weft::optimizer {

class Sweep;

class Guards {
 public:
  [[nodiscard]] std::optional<ir::Value> simplify(const ir::Operation& operation) const;
  void learn(const ir::Operation& operation);
  void learn_equal(ir::Value variable, ir::Value same);
  /// `first_variable` is the number of the next one to be defined.
  void begin_round(std::uint32_t first_variable) {
    late_guards_before_ |= std::exchange(late_guards_, 0);
    first_variable_of_round_ = first_variable;
  }
  /// Forgets the checks of validity and of classes that do not hold in `other`, which is a later
  /// state. Returns whether there were any.
  bool meet(const Guards& other);

  [[nodiscard]] ir::Value known(ir::Value value) const;

 private:
  ByVariable<ir::Value>
      equals_;  // What a variable is known to be: a constant, or a sum of an older one.
  bool may_be_invalid_ = false;
  unsigned late_guards_ = 0;  // A bit for each kind of late guard that this round has passed.
  unsigned late_guards_before_ = 0;
  std::uint32_t first_variable_of_round_ = 0;
  /// The checks of classes that have been made since unseen code last may have run.
  std::vector<ir::Word> class_checks_;
};

using Equalities = boost::container::small_vector<std::pair<ir::Value, ir::Value>, 4>;

/// The variables whose values follow from `value` being `constant`, with those values.
Equalities consequences(ir::Value value, ir::Value constant, const Sweep& sweep);

}  // namespace weft::optimizer
