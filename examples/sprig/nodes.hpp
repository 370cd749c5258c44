// The syntax tree, which is also the interpreter.
//
// A trace starts at a constant node: a loop, or a function's body. Every field that evaluation
// reads is Immutable, so the children of a constant node are constants too, and each virtual call
// of `evaluate` folds to its target. The tree vanishes, and the guest's own arithmetic is left.
#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <string>
#include <utility>
#include <vector>
#include <weft/jit.hpp>

#include "error.hpp"
#include "value.hpp"

namespace sprig {

inline constexpr std::size_t max_slots = 32;
inline constexpr std::size_t max_call_depth = 10'000;

/// A function's arguments and locals. It is a C++ local, so a trace that inlines the call keeps it
/// in registers. It needs no initializer: a `let` writes its slot before the name can be used.
using Slots = std::array<Value, max_slots>;

/// One running call. It is passed by value, in two registers.
struct Frame {
  Value* slots;
  std::size_t depth;
};

class Node {
 public:
  Node() = default;
  Node(const Node&) = delete;
  Node& operator=(const Node&) = delete;
  virtual ~Node() = default;

  /// An expression answers its value. A statement answers the signal Done, Break or Continue, or
  /// else the value that its function returns: an exception would be far too slow for that.
  [[nodiscard]] virtual Value evaluate(Frame frame) const = 0;
};

using NodePtr = std::unique_ptr<const Node>;
using Child = weft::Immutable<NodePtr>;
using Children = weft::ImmutableArray<NodePtr>;

struct Function {
  std::string name;
  Place place;
  weft::Immutable<std::size_t> arity;
  Child body;
};

struct Global {
  std::string name;
  /// Folds with no guard, so calling a global function costs no look-up. A write throws away the
  /// code that relied on it, and a global that keeps changing becomes an ordinary field.
  weft::QuasiImmutable<Value> value{Value::signal(Tag::Undefined)};
};

// ---- Expressions -------------------------------------------------------------------------------

/// A literal or a function. With a signal for its value, it is `break` or `continue`.
class Constant final : public Node {
 public:
  explicit Constant(Value value) : value_(value) {}
  [[nodiscard]] Value evaluate(Frame frame) const override;

 private:
  weft::Immutable<Value> value_;
};

class GetLocal final : public Node {
 public:
  explicit GetLocal(std::size_t slot) : slot_(slot) {}
  [[nodiscard]] Value evaluate(Frame frame) const override;

 private:
  weft::Immutable<std::size_t> slot_;
};

class GetGlobal final : public Node {
 public:
  GetGlobal(Place place, const Global& global) : global_(&global), place_(place) {}
  [[nodiscard]] Value evaluate(Frame frame) const override;

 private:
  weft::Immutable<const Global*> global_;
  Place place_;
};

class Negate final : public Node {
 public:
  Negate(Place place, NodePtr operand) : operand_(std::move(operand)), place_(place) {}
  [[nodiscard]] Value evaluate(Frame frame) const override;

 private:
  Child operand_;
  Place place_;
};

class Not final : public Node {
 public:
  explicit Not(NodePtr operand) : operand_(std::move(operand)) {}
  [[nodiscard]] Value evaluate(Frame frame) const override;

 private:
  Child operand_;
};

template <class Operator>
class Binary final : public Node {
 public:
  Binary(Place place, NodePtr left, NodePtr right)
      : left_(std::move(left)), right_(std::move(right)), place_(place) {}

  [[nodiscard]] Value evaluate(Frame frame) const override {
    const Value left = left_->evaluate(frame);
    const Value right = right_->evaluate(frame);
    return Operator::apply(left, right, place_);
  }

 private:
  Child left_;
  Child right_;
  Place place_;
};

/// Answers its left operand if the truth of that is `Decisive`, and otherwise its right one.
template <bool Decisive>
class ShortCircuit final : public Node {
 public:
  ShortCircuit(Place /*place*/, NodePtr left, NodePtr right)
      : left_(std::move(left)), right_(std::move(right)) {}

  [[nodiscard]] Value evaluate(Frame frame) const override {
    const Value left = left_->evaluate(frame);
    return left.is_true() == Decisive ? left : right_->evaluate(frame);
  }

 private:
  Child left_;
  Child right_;
};

using And = ShortCircuit<false>;
using Or = ShortCircuit<true>;

class Call final : public Node {
 public:
  Call(Place place, NodePtr callee, std::vector<NodePtr> arguments)
      : callee_(std::move(callee)), arguments_(std::move(arguments)), place_(place) {}
  [[nodiscard]] Value evaluate(Frame frame) const override;

 private:
  Child callee_;
  Children arguments_;
  Place place_;
};

// ---- Statements --------------------------------------------------------------------------------
// `return` needs no node. It is just its expression: a value in place of Done ends the function.

/// An expression that is evaluated for its effects.
class Discard final : public Node {
 public:
  explicit Discard(NodePtr expression) : expression_(std::move(expression)) {}
  [[nodiscard]] Value evaluate(Frame frame) const override;

 private:
  Child expression_;
};

class SetLocal final : public Node {
 public:
  SetLocal(std::size_t slot, NodePtr value) : slot_(slot), value_(std::move(value)) {}
  [[nodiscard]] Value evaluate(Frame frame) const override;

 private:
  weft::Immutable<std::size_t> slot_;
  Child value_;
};

class DefineGlobal final : public Node {
 public:
  DefineGlobal(Global& global, NodePtr value) : global_(&global), value_(std::move(value)) {}
  [[nodiscard]] Value evaluate(Frame frame) const override;

 private:
  weft::Immutable<Global*> global_;
  Child value_;
};

class SetGlobal final : public Node {
 public:
  SetGlobal(Place place, Global& global, NodePtr value)
      : global_(&global), value_(std::move(value)), place_(place) {}
  [[nodiscard]] Value evaluate(Frame frame) const override;

 private:
  weft::Immutable<Global*> global_;
  Child value_;
  Place place_;
};

class Block final : public Node {
 public:
  explicit Block(std::vector<NodePtr> statements) : statements_(std::move(statements)) {}
  [[nodiscard]] Value evaluate(Frame frame) const override;

 private:
  Children statements_;
};

class If final : public Node {
 public:
  /// `otherwise` may be null.
  If(NodePtr condition, NodePtr then, NodePtr otherwise)
      : condition_(std::move(condition)),
        then_(std::move(then)),
        otherwise_(std::move(otherwise)) {}
  [[nodiscard]] Value evaluate(Frame frame) const override;

 private:
  Child condition_;
  Child then_;
  Child otherwise_;
};

class While final : public Node {
 public:
  While(Place place, NodePtr condition, NodePtr body)
      : condition_(std::move(condition)), body_(std::move(body)), place_(place) {}
  [[nodiscard]] Value evaluate(Frame frame) const override;
  [[nodiscard]] Place place() const { return place_; }

 private:
  Child condition_;
  Child body_;
  Place place_;
};

class Try final : public Node {
 public:
  Try(NodePtr body, std::size_t slot, NodePtr handler)
      : body_(std::move(body)), slot_(slot), handler_(std::move(handler)) {}
  [[nodiscard]] Value evaluate(Frame frame) const override;

 private:
  Child body_;
  weft::Immutable<std::size_t> slot_;
  Child handler_;
};

class Throw final : public Node {
 public:
  Throw(Place place, NodePtr value) : value_(std::move(value)), place_(place) {}
  [[nodiscard]] Value evaluate(Frame frame) const override;

 private:
  Child value_;
  Place place_;
};

class Print final : public Node {
 public:
  explicit Print(std::vector<NodePtr> items) : items_(std::move(items)) {}
  [[nodiscard]] Value evaluate(Frame frame) const override;

 private:
  Children items_;
};

}  // namespace sprig
