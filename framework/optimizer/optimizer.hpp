// Feeds traces to the passes.
#pragma once

#include "optimizer/sweep.hpp"

namespace weft::optimizer {

/// Optimizes a whole trace, which must pass `ir::verify_closed`.
ir::Trace optimize(const ir::Trace& trace, PassSet passes, ir::AliasTable aliases);

/// Optimizes one block an operation at a time. The recorder does so as it records, since it must
/// know at once which values have become constants.
class Rewriter {
 public:
  Rewriter(PassSet passes, ir::AliasTable aliases) : sweep_(passes, aliases) {}

  /// Adds a block whose parameters stand for these variables of the input.
  ir::BlockId add_label(const std::vector<ir::Value>& parameters);

  /// Takes any operation of the input but a jump or a branch.
  void feed(ir::Operation&& operation);

  // The parts of `feed`, for a guard whose snapshot is worth making only if the guard stays.
  /// Returns false if the guard is needless.
  bool simplify_guard(ir::Operation& guard);
  /// Turns the values of the input into those of the output, and adds the work that is delayed.
  void complete(ir::Snapshot& snapshot);
  void write_guard(ir::Operation&& guard) { sweep_.write(std::move(guard)); }

  /// The constant that a value of the input has turned out to be, or else the value itself.
  [[nodiscard]] ir::Value constant_or_same(ir::Value input) const {
    const ir::Value output = sweep_.known(renaming_(input));
    return output.is_constant() ? output : input;
  }

  /// Whether two values of the input have turned out to be one.
  [[nodiscard]] bool are_the_same(ir::Value a, ir::Value b) const {
    return sweep_.known(renaming_(a)) == sweep_.known(renaming_(b));
  }

  /// The operations written so far, some of which may yet prove dead.
  [[nodiscard]] std::size_t length() const { return sweep_.output.operation_count(); }

  ir::Trace finish();

 protected:
  void defer(ir::Snapshot& snapshot);
  void rename(ir::Operation& operation) const;

  Sweep sweep_;
  ir::Renaming renaming_;
};

}  // namespace weft::optimizer
