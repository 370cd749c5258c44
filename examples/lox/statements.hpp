// The nodes for statements, but for declarations.
#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include "node.hpp"
#include "text.hpp"

namespace lox {

/// An expression that is evaluated for its effects.
class Discard final : public Statement {
 public:
  explicit Discard(ExpressionPtr value) : value_(std::move(value)) {}

  [[nodiscard]] Ref execute(Activation frame) const override {
    static_cast<void>(value_->evaluate(frame));
    return no_value();
  }

 private:
  Operand value_;
};

class Print final : public Statement {
 public:
  explicit Print(ExpressionPtr value) : value_(std::move(value)) {}

  [[nodiscard]] Ref execute(Activation frame) const override {
    print_line(value_->evaluate(frame));
    return no_value();
  }

 private:
  Operand value_;
};

class Return final : public Statement {
 public:
  explicit Return(ExpressionPtr value) : value_(std::move(value)) {}

  [[nodiscard]] Ref execute(Activation frame) const override { return value_->evaluate(frame); }

 private:
  Operand value_;
};

/// The slots from `first` up to, but without, `end`.
struct SlotRange {
  std::size_t first = 0;
  std::size_t end = 0;
};

/// Clears its `locals` when it runs to its end, so that their values die.
class Block final : public Statement {
 public:
  explicit Block(std::vector<StatementPtr> statements, SlotRange locals = {})
      : statements_(std::move(statements)), locals_(locals) {}
  [[nodiscard]] Ref execute(Activation frame) const override;

 private:
  weft::ImmutableArray<StatementPtr> statements_;
  weft::Immutable<SlotRange> locals_;
};

class If final : public Statement {
 public:
  /// `otherwise` may be null.
  If(ExpressionPtr condition, StatementPtr then, StatementPtr otherwise)
      : condition_(std::move(condition)),
        then_(std::move(then)),
        otherwise_(std::move(otherwise)) {}
  [[nodiscard]] Ref execute(Activation frame) const override;

 private:
  Operand condition_;
  Body then_;
  Body otherwise_;
};

/// A `while`, or the heart of a `for`.
class Loop final : public Statement {
 public:
  Loop(Place place, ExpressionPtr condition, StatementPtr body)
      : condition_(std::move(condition)), body_(std::move(body)), place_(place) {}
  [[nodiscard]] Ref execute(Activation frame) const override;
  [[nodiscard]] Place place() const { return place_; }

 private:
  Operand condition_;
  Body body_;
  Place place_;
};

}  // namespace lox
