// Keeps a signed interval for each integer, and decides comparisons and overflow tests with it:
//
//   v1 = ult v0, 100              v1 = ult v0, 100
//   guard v1, true         =>     guard v1, true
//   v2 = add_overflows v0, 1
//   guard v2, false
//
// What is learnt of `x + c` is learnt of `x`. No other relation between two variables is kept.
#pragma once

#include <optional>

#include "ir/trace.hpp"
#include "optimizer/by_variable.hpp"

namespace weft::optimizer {

class Sweep;

struct Interval {
  std::int64_t low;
  std::int64_t high;

  static Interval of(ir::Type type);
  friend bool operator==(Interval, Interval) = default;
};

class Bounds {
 public:
  [[nodiscard]] std::optional<ir::Value> simplify(const ir::Operation& operation,
                                                  Sweep& sweep) const;
  void learn(const ir::Operation& operation, const Sweep& sweep);
  /// Learns from the outcome of `test`, if it is a comparison.
  void learn_test(ir::Value test, ir::Value outcome, const Sweep& sweep);
  /// Learns that `value` lies `within` an interval.
  void narrow(ir::Value value, Interval within, const Sweep& sweep);

  [[nodiscard]] Interval of(ir::Value value, const Sweep& sweep) const;

 private:
  [[nodiscard]] Interval recorded(ir::Value value) const;
  void learn_less(ir::Value less, ir::Value more, int gap, bool is_signed, const Sweep& sweep);

  ByVariable<Interval> intervals_;
};

}  // namespace weft::optimizer
