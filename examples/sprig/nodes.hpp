// The syntax tree, which is also the interpreter.
//
// A trace starts at a constant node: a loop, or a function's body. Every field that evaluation
// reads is Immutable, so the children of a constant node are constants too, and each virtual call
// of `evaluate` folds to its target. The tree vanishes, and the guest's own arithmetic is left.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <utility>
#include <vector>
#include <weft/heap.hpp>
#include <weft/jit.hpp>

#include "activation.hpp"
#include "error.hpp"
#include "value.hpp"

namespace sprig {

inline constexpr std::size_t max_call_depth = 10'000;

class Node {
 public:
  Node() = default;
  Node(const Node&) = delete;
  Node& operator=(const Node&) = delete;
  virtual ~Node() = default;

  /// An expression returns its value. A statement returns the signal Done, Break or Continue, or
  /// else the value that its function returns: an exception would be far too slow for that.
  [[nodiscard]] virtual Ref evaluate(Activation frame) const = 0;
};

using NodePtr = std::unique_ptr<const Node>;
using Child = weft::Immutable<NodePtr>;
using Children = weft::ImmutableArray<NodePtr>;

/// The code of a function. The guest's values are closures, which point to one.
struct Function {
  std::string name;
  Place place;
  weft::ImmutableArray<const Local*> parameters;
  weft::ImmutableArray<Capture> captures;
  weft::Immutable<std::size_t> frame_size;
  Child body;
};

struct Global {
  std::string name;
  /// Folds with no guard, so calling a global function costs no look-up. A write throws away the
  /// code that relied on it, and a global that keeps changing becomes an ordinary field.
  weft::QuasiImmutableRoot value{signal(Signal::Undefined)};
};

// ---- Expressions -------------------------------------------------------------------------------
// A node with several operands keeps the earlier ones in the frame, from its `slot` on.

/// A literal. With a signal for its value, it is `break` or `continue`.
class Constant final : public Node {
 public:
  explicit Constant(Ref value) : value_(value) {}
  [[nodiscard]] Ref evaluate(Activation frame) const override;

 private:
  weft::QuasiImmutableRoot value_;
};

class GetLocal final : public Node {
 public:
  explicit GetLocal(const Local* local) : local_(local) {}
  [[nodiscard]] Ref evaluate(Activation frame) const override;

 private:
  weft::Immutable<const Local*> local_;
};

class GetCaptured final : public Node {
 public:
  explicit GetCaptured(std::size_t index) : index_(index) {}
  [[nodiscard]] Ref evaluate(Activation frame) const override;

 private:
  weft::Immutable<std::size_t> index_;
};

class GetGlobal final : public Node {
 public:
  GetGlobal(Place place, const Global& global) : global_(&global), place_(place) {}
  [[nodiscard]] Ref evaluate(Activation frame) const override;

 private:
  weft::Immutable<const Global*> global_;
  Place place_;
};

template <class Operator>
class Unary final : public Node {
 public:
  Unary(Place place, NodePtr operand) : operand_(std::move(operand)), place_(place) {}

  [[nodiscard]] Ref evaluate(Activation frame) const override {
    return Operator::apply(operand_->evaluate(frame), place_);
  }

 private:
  Child operand_;
  Place place_;
};

template <class Operator>
class Binary final : public Node {
 public:
  Binary(Place place, std::size_t slot, NodePtr left, NodePtr right)
      : slot_(slot), left_(std::move(left)), right_(std::move(right)), place_(place) {}

  [[nodiscard]] Ref evaluate(Activation frame) const override {
    frame.slots.set(slot_, left_->evaluate(frame));
    const Ref right = right_->evaluate(frame);
    return Operator::apply(frame.take(slot_), right, place_);
  }

 private:
  weft::Immutable<std::size_t> slot_;
  Child left_;
  Child right_;
  Place place_;
};

/// Returns its left operand if the truth of that is `Decisive`, and otherwise its right one.
template <bool Decisive>
class ShortCircuit final : public Node {
 public:
  ShortCircuit(Place /*place*/, std::size_t /*slot*/, NodePtr left, NodePtr right)
      : left_(std::move(left)), right_(std::move(right)) {}

  [[nodiscard]] Ref evaluate(Activation frame) const override {
    const Ref left = left_->evaluate(frame);
    return is_true(left) == Decisive ? left : right_->evaluate(frame);
  }

 private:
  Child left_;
  Child right_;
};

using And = ShortCircuit<false>;
using Or = ShortCircuit<true>;

/// `[a, b]`. Its length is a constant, so a trace need not make one that does not escape.
class MakeArray final : public Node {
 public:
  MakeArray(std::size_t slot, std::vector<NodePtr> elements)
      : slot_(slot), elements_(std::move(elements)) {}
  [[nodiscard]] Ref evaluate(Activation frame) const override;

 private:
  weft::Immutable<std::size_t> slot_;
  Children elements_;
};

/// `[value; length]`
class MakeFilledArray final : public Node {
 public:
  MakeFilledArray(Place place, std::size_t slot, NodePtr value, NodePtr length)
      : slot_(slot), value_(std::move(value)), length_(std::move(length)), place_(place) {}
  [[nodiscard]] Ref evaluate(Activation frame) const override;

 private:
  weft::Immutable<std::size_t> slot_;
  Child value_;
  Child length_;
  Place place_;
};

/// `array[index] = value`. It returns nil, and stands only in a Discard.
class SetElement final : public Node {
 public:
  SetElement(Place place, std::size_t slot, NodePtr array, NodePtr index, NodePtr value)
      : slot_(slot),
        array_(std::move(array)),
        index_(std::move(index)),
        value_(std::move(value)),
        place_(place) {}
  [[nodiscard]] Ref evaluate(Activation frame) const override;

 private:
  weft::Immutable<std::size_t> slot_;
  Child array_;
  Child index_;
  Child value_;
  Place place_;
};

class MakeClosure final : public Node {
 public:
  explicit MakeClosure(const Function* function) : function_(function) {}
  [[nodiscard]] Ref evaluate(Activation frame) const override;

 private:
  weft::Immutable<const Function*> function_;
};

class Call final : public Node {
 public:
  Call(Place place, std::size_t slot, NodePtr callee, std::vector<NodePtr> arguments)
      : slot_(slot), callee_(std::move(callee)), arguments_(std::move(arguments)), place_(place) {}
  [[nodiscard]] Ref evaluate(Activation frame) const override;

 private:
  weft::Immutable<std::size_t> slot_;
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
  [[nodiscard]] Ref evaluate(Activation frame) const override;

 private:
  Child expression_;
};

class DefineLocal final : public Node {
 public:
  DefineLocal(const Local* local, NodePtr value) : local_(local), value_(std::move(value)) {}
  [[nodiscard]] Ref evaluate(Activation frame) const override;

 private:
  weft::Immutable<const Local*> local_;
  Child value_;
};

class SetLocal final : public Node {
 public:
  SetLocal(const Local* local, NodePtr value) : local_(local), value_(std::move(value)) {}
  [[nodiscard]] Ref evaluate(Activation frame) const override;

 private:
  weft::Immutable<const Local*> local_;
  Child value_;
};

class SetCaptured final : public Node {
 public:
  SetCaptured(std::size_t index, NodePtr value) : index_(index), value_(std::move(value)) {}
  [[nodiscard]] Ref evaluate(Activation frame) const override;

 private:
  weft::Immutable<std::size_t> index_;
  Child value_;
};

class DefineGlobal final : public Node {
 public:
  DefineGlobal(Global& global, NodePtr value) : global_(&global), value_(std::move(value)) {}
  [[nodiscard]] Ref evaluate(Activation frame) const override;

 private:
  weft::Immutable<Global*> global_;
  Child value_;
};

class SetGlobal final : public Node {
 public:
  SetGlobal(Place place, Global& global, NodePtr value)
      : global_(&global), value_(std::move(value)), place_(place) {}
  [[nodiscard]] Ref evaluate(Activation frame) const override;

 private:
  weft::Immutable<Global*> global_;
  Child value_;
  Place place_;
};

/// Clears its `locals` when it ends, so that their values die.
class Block final : public Node {
 public:
  Block(std::vector<NodePtr> statements, SlotRange locals)
      : statements_(std::move(statements)), locals_(locals) {}
  [[nodiscard]] Ref evaluate(Activation frame) const override;

 private:
  Children statements_;
  weft::Immutable<SlotRange> locals_;
};

class If final : public Node {
 public:
  /// `otherwise` may be null.
  If(NodePtr condition, NodePtr then, NodePtr otherwise)
      : condition_(std::move(condition)),
        then_(std::move(then)),
        otherwise_(std::move(otherwise)) {}
  [[nodiscard]] Ref evaluate(Activation frame) const override;

 private:
  Child condition_;
  Child then_;
  Child otherwise_;
};

class While final : public Node {
 public:
  While(Place place, NodePtr condition, NodePtr body)
      : condition_(std::move(condition)), body_(std::move(body)), place_(place) {}
  [[nodiscard]] Ref evaluate(Activation frame) const override;
  [[nodiscard]] Place place() const { return place_; }

 private:
  Child condition_;
  Child body_;
  Place place_;
};

/// A throw skips the code that clears slots, so this node clears all that its body may use, but
/// for the first, which now holds `caught`.
class Try final : public Node {
 public:
  Try(NodePtr body, SlotRange body_slots, const Local* caught, NodePtr handler)
      : body_(std::move(body)),
        body_slots_(body_slots),
        caught_(caught),
        handler_(std::move(handler)) {}
  [[nodiscard]] Ref evaluate(Activation frame) const override;

 private:
  Child body_;
  weft::Immutable<SlotRange> body_slots_;
  weft::Immutable<const Local*> caught_;
  Child handler_;
};

class Throw final : public Node {
 public:
  Throw(Place place, NodePtr value) : value_(std::move(value)), place_(place) {}
  [[nodiscard]] Ref evaluate(Activation frame) const override;

 private:
  Child value_;
  Place place_;
};

class Print final : public Node {
 public:
  Print(std::size_t slot, std::vector<NodePtr> items) : slot_(slot), items_(std::move(items)) {}
  [[nodiscard]] Ref evaluate(Activation frame) const override;

 private:
  weft::Immutable<std::size_t> slot_;
  Children items_;
};

}  // namespace sprig
