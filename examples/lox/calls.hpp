// Calls of functions, methods and classes.
#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include "blueprint.hpp"
#include "node.hpp"

namespace lox {

inline constexpr std::size_t max_call_depth = 10'000;

/// The part of a call from its parenthesis on. The callee or the receiver waits in `slot`, and the
/// arguments in the slots behind it.
class Arguments {
 public:
  Arguments(Place place, std::size_t slot, std::vector<ExpressionPtr> values)
      : slot_(slot), values_(std::move(values)), place_(place) {}

  /// Evaluates the arguments, and calls `callee`, which may be any value.
  [[nodiscard]] Ref call(Ref callee, Activation frame) const;

  /// The same for a method of the receiver's class, without binding it.
  [[nodiscard]] Ref call_method(Ref receiver, const Method& method, Activation frame) const;

 private:
  void evaluate(Ref first, Activation frame) const;
  [[nodiscard]] Ref construct(Ref cls, Activation frame) const;
  [[nodiscard]] Ref enter(const Function* function, Ref closure, bool has_receiver,
                          Activation frame) const;
  void check_arity(std::size_t wanted) const;

  Index slot_;
  weft::ImmutableArray<ExpressionPtr> values_;
  Place place_;
};

class Call final : public Expression {
 public:
  Call(ExpressionPtr callee, Arguments arguments)
      : callee_(std::move(callee)), arguments_(std::move(arguments)) {}

  [[nodiscard]] Ref evaluate(Activation frame) const override {
    return arguments_.call(callee_->evaluate(frame), frame);
  }

 private:
  Operand callee_;
  Arguments arguments_;
};

}  // namespace lox
