// Literals and operators. An operator is a type with `apply`, for the node Unary or Binary.
#pragma once

#include <cstddef>
#include <functional>
#include <utility>

#include "node.hpp"
#include "text.hpp"

namespace lox {

struct Not {
  static Ref apply(Ref operand, const Place& /*place*/) {
    return weft::box_boolean(!is_true(operand));
  }
};

struct Negate {
  static Ref apply(Ref operand, const Place& place) {
    if (!weft::is_float(operand)) {
      fail(place, "Operand must be a number.");
    }
    return weft::box_float(-weft::unbox_float(operand));
  }
};

template <class Operation>
struct Numeric {
  static Ref apply(Ref left, Ref right, const Place& place) {
    if (!weft::is_float(left) || !weft::is_float(right)) {
      fail(place, "Operands must be numbers.");
    }
    return box(Operation{}(weft::unbox_float(left), weft::unbox_float(right)));
  }

  static Ref box(double number) { return weft::box_float(number); }
  static Ref box(bool truth) { return weft::box_boolean(truth); }
};

struct Add {
  static Ref apply(Ref left, Ref right, const Place& place) {
    if (weft::is_float(left) && weft::is_float(right)) [[likely]] {
      return weft::box_float(weft::unbox_float(left) + weft::unbox_float(right));
    }
    if (!weft::is_string(left) || !weft::is_string(right)) {
      fail(place, "Operands must be two numbers or two strings.");
    }
    return join(left, right, place);
  }
};

/// Looks at `right` first. That is often a literal, and then `x == nil` is one comparison.
inline bool are_equal(Ref left, Ref right) {
  if (weft::is_float(right)) {
    return weft::is_float(left) && weft::unbox_float(left) == weft::unbox_float(right);
  }
  if (weft::is_string(right)) {
    return weft::is_string(left) && weft::strings_equal(left, right);
  }
  return left == right;
}

template <bool IfEqual>
struct Equality {
  static Ref apply(Ref left, Ref right, const Place& /*place*/) {
    return weft::box_boolean(are_equal(left, right) == IfEqual);
  }
};

// ---- Nodes -------------------------------------------------------------------------------------

class Literal final : public Expression {
 public:
  explicit Literal(Ref value) : value_(value) {}

  [[nodiscard]] Ref evaluate(Activation /*frame*/) const override { return value_.get(); }

 private:
  weft::QuasiImmutableRoot value_;
};

template <class Operator>
class Unary final : public Expression {
 public:
  Unary(Place place, ExpressionPtr operand) : operand_(std::move(operand)), place_(place) {}

  [[nodiscard]] Ref evaluate(Activation frame) const override {
    return Operator::apply(operand_->evaluate(frame), place_);
  }

 private:
  Operand operand_;
  Place place_;
};

/// Its left operand waits in `slot`.
template <class Operator>
class Binary final : public Expression {
 public:
  Binary(Place place, std::size_t slot, ExpressionPtr left, ExpressionPtr right)
      : slot_(slot), left_(std::move(left)), right_(std::move(right)), place_(place) {}

  [[nodiscard]] Ref evaluate(Activation frame) const override {
    frame.slots.set(slot_, left_->evaluate(frame));
    const Ref right = right_->evaluate(frame);
    return Operator::apply(frame.take(slot_), right, place_);
  }

 private:
  Index slot_;
  Operand left_;
  Operand right_;
  Place place_;
};

/// `and` and `or`: returns its left operand if the truth of that is `Decisive`.
template <bool Decisive>
class ShortCircuit final : public Expression {
 public:
  ShortCircuit(ExpressionPtr left, ExpressionPtr right)
      : left_(std::move(left)), right_(std::move(right)) {}

  [[nodiscard]] Ref evaluate(Activation frame) const override {
    const Ref left = left_->evaluate(frame);
    return is_true(left) == Decisive ? left : right_->evaluate(frame);
  }

 private:
  Operand left_;
  Operand right_;
};

}  // namespace lox
