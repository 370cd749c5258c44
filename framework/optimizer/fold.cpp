#include "optimizer/fold.hpp"

#include <algorithm>

#include "ir/evaluator.hpp"
#include "ir/semantics.hpp"
#include "optimizer/sweep.hpp"

namespace weft::optimizer {
namespace {

using ir::Opcode;
using ir::Operation;
using ir::Type;
using ir::Value;
using ir::Word;
using Folded = std::optional<Value>;

/// The rules for one pure operation, at least one of whose operands is a variable.
class Folder {
 public:
  Folder(const Operation& operation, Sweep& sweep)
      : sweep_(sweep),
        opcode_(operation.opcode),
        type_(operation.type()),
        a_(operation.left()),
        b_(operation.arguments.size() > 1 ? operation.right() : Value()),
        c_(operation.arguments.back()) {}

  Folded run() {
    switch (opcode_) {
      case Opcode::Add: return add();
      case Opcode::Sub: return subtract();
      case Opcode::Mul: return multiply();
      case Opcode::SDiv:
      case Opcode::UDiv: return when(b_.is(1), a_);
      case Opcode::And:
      case Opcode::Or:
      case Opcode::Xor: return bitwise();
      case Opcode::Shl:
      case Opcode::LShr:
      case Opcode::AShr:
      case Opcode::RotateLeft: return shift();
      case Opcode::Eq: return equal();
      case Opcode::SLt:
      case Opcode::ULt: return less();
      case Opcode::ZExt:
      case Opcode::SExt: return widen();
      case Opcode::Trunc: return narrow();
      case Opcode::Bitcast: return bitcast();
      case Opcode::Select: return select();
      default: return std::nullopt;
    }
  }

 private:
  static Folded when(bool condition, Value value) {
    return condition ? Folded(value) : std::nullopt;
  }

  [[nodiscard]] Value constant(Word bits) const { return Value::constant(type_, bits); }
  Value emit(Opcode opcode, Value left, Value right) {
    return sweep_.emit(opcode, type_, {left, right});
  }
  Value negate(Value truth) {
    return sweep_.emit(Opcode::Xor, Type::I1, {truth, Value::boolean(true)});
  }
  [[nodiscard]] bool is_in_own_memory(const Sum& address) const {
    const Operation* made = sweep_.definition(address.base);
    if (role_of(made) == ir::Role::New) {
      const Value size = made->arguments.back();
      return size.is_constant() && address.offset <= size.bits();
    }
    return made != nullptr && made->opcode == Opcode::Local && address.offset <= made->size;
  }

  [[nodiscard]] bool is_object_address(Value value) const {
    const Value object = sweep_.object_at(value);
    return object.is_handle() || role_of(sweep_.definition(object)) == ir::Role::Allocator;
  }

  /// (x op c1) op c2  =>  x op (c1 op c2)
  Folded merge_constants() {
    const Operation* inner = b_.is_constant() ? sweep_.with_constant(opcode_, a_) : nullptr;
    if (inner == nullptr) {
      return std::nullopt;
    }
    return emit(opcode_, inner->left(), emit(opcode_, inner->right(), b_));
  }

  /// x + (y - x)  =>  y, as in `vector[vector.size() - 1]`.
  Folded undo_difference(Value start, Value distance) {
    const Operation* difference = sweep_.defined_by(Opcode::Sub, distance);
    return difference != nullptr && difference->right() == start ? Folded(difference->left())
                                                                 : std::nullopt;
  }

  Folded add() {
    if (b_.is_constant()) {
      return b_.is(0) ? a_ : merge_constants();
    }
    const Sum left = sweep_.as_sum(a_);
    const Sum right = sweep_.as_sum(b_);
    if (left.base == a_ && right.base == b_) {
      const Folded whole = undo_difference(a_, b_);
      return whole ? whole : undo_difference(b_, a_);
    }
    return emit(Opcode::Add, emit(Opcode::Add, left.base, right.base),
                constant(left.offset + right.offset));
  }

  Folded subtract() {
    if (b_.is_constant()) {
      return emit(Opcode::Add, a_, constant(-b_.bits()));
    }
    const Sum left = sweep_.as_sum(a_);
    const Sum right = sweep_.as_sum(b_);
    if (left.base == right.base) {
      return constant(left.offset - right.offset);
    }
    if (a_.is_constant() || left.base == a_) {
      return std::nullopt;
    }
    return emit(Opcode::Add, emit(Opcode::Sub, left.base, b_), constant(left.offset));
  }

  /// (x + c) op k  =>  (x op k) + (c op k), so that a[i + 1] has the base of a[i].
  Folded distribute() {
    const Operation* sum = b_.is_constant() ? sweep_.with_constant(Opcode::Add, a_) : nullptr;
    if (sum == nullptr) {
      return std::nullopt;
    }
    const Value scaled = emit(opcode_, sum->left(), b_);
    return emit(Opcode::Add, scaled, emit(opcode_, sum->right(), b_));
  }

  Folded multiply() {
    if (b_.is(0)) {
      return b_;
    }
    if (b_.is_constant() && std::has_single_bit(b_.bits())) {
      return emit(Opcode::Shl, a_, constant(std::countr_zero(b_.bits())));
    }
    return distribute();
  }

  Folded bitwise() {
    if (a_ == b_) {
      return opcode_ == Opcode::Xor ? constant(0) : a_;
    }
    if (b_.is(0)) {
      return opcode_ == Opcode::And ? b_ : a_;
    }
    if (opcode_ == Opcode::And && b_.is_constant() && b_.bits() < alignof(Word) &&
        is_object_address(a_)) {
      return constant(0);
    }
    if (b_.is(all_ones(type_)) && opcode_ != Opcode::Xor) {
      return opcode_ == Opcode::And ? a_ : b_;
    }
    return merge_constants();
  }

  Folded shift() {
    if (a_.is(0) || (b_.is_constant() && b_.bits() % bit_width(type_) == 0)) {
      return a_;
    }
    return opcode_ == Opcode::Shl ? distribute() : std::nullopt;
  }

  Folded equal() {
    if (a_.type() == Type::Ref) {
      return when(a_ == b_, Value::boolean(true));
    }
    const Sum left = sweep_.as_sum(a_);
    const Sum right = sweep_.as_sum(b_);
    if (left.base == right.base) {
      return Value::boolean(left.offset == right.offset);
    }
    return b_.is_constant() ? equal_to_constant(left) : std::nullopt;
  }

  Folded equal_to_constant(const Sum& left) {
    const Type from = a_.type();
    if (from == Type::I1) {
      return b_.is(1) ? a_ : negate(a_);
    }
    if (is_in_own_memory(left)) {
      return when(b_.is(0), Value::boolean(false));
    }
    if (left.base != a_) {
      return emit(Opcode::Eq, left.base, Value::constant(from, b_.bits() - left.offset));
    }
    if (const Operation* widened = sweep_.defined_by(Opcode::ZExt, a_)) {
      const Value narrow = Value::constant(widened->left().type(), b_.bits());
      return narrow.is(b_.bits()) ? emit(Opcode::Eq, widened->left(), narrow)
                                  : Value::boolean(false);
    }
    const Operation* choice = sweep_.with_constant(Opcode::Select, a_);
    if (choice != nullptr && choice->arguments[2].is_constant()) {
      return sweep_.emit(Opcode::Select, Type::I1,
                         {choice->left(), Value::boolean(choice->right() == b_),
                          Value::boolean(choice->arguments[2] == b_)});
    }
    return std::nullopt;
  }

  Folded less() {
    if (a_ == b_ || (opcode_ == Opcode::ULt && b_.is(0))) {
      return Value::boolean(false);
    }
    // Addresses within one local, or one object from `new`, do not wrap.
    const Sum left = sweep_.as_sum(a_);
    const Sum right = sweep_.as_sum(b_);
    return when(left.base == right.base && is_in_own_memory(left) && is_in_own_memory(right),
                Value::boolean(ir::to_signed(left.offset - right.offset, Type::I64) < 0));
  }

  Folded widen() {
    const Operation* inner = sweep_.definition(a_);
    if (inner == nullptr || (inner->opcode != Opcode::ZExt && inner->opcode != opcode_)) {
      return std::nullopt;
    }
    return sweep_.emit(inner->opcode, type_, {inner->left()});
  }

  Folded narrow() {
    const Operation* inner = sweep_.definition(a_);
    const ir::Shape shape = inner != nullptr ? info(inner->opcode).shape : ir::Shape::Special;
    if (shape != ir::Shape::Widen && shape != ir::Shape::Narrow) {
      return std::nullopt;
    }
    const Value source = inner->left();
    if (source.type() == type_) {
      return source;
    }
    return sweep_.emit(source.type() > type_ ? Opcode::Trunc : inner->opcode, type_, {source});
  }

  Folded bitcast() {
    const Operation* inner = sweep_.defined_by(Opcode::Bitcast, a_);
    // The number that a reference was made from is not updated when the object moves.
    const bool undoes = inner != nullptr && inner->left().type() == type_ && a_.type() != Type::Ref;
    return undoes ? Folded(inner->left()) : std::nullopt;
  }

  Folded select() {
    if (a_.is_constant() || b_ == c_) {
      return a_.is(1) ? b_ : c_;
    }
    if (type_ != Type::I1) {
      return std::nullopt;
    }
    if (c_.is_constant()) {
      return c_.is(0) ? emit(Opcode::And, a_, b_) : emit(Opcode::Or, negate(a_), b_);
    }
    if (b_.is_constant()) {
      return b_.is(1) ? emit(Opcode::Or, a_, c_) : emit(Opcode::And, negate(a_), c_);
    }
    return std::nullopt;
  }

  Sweep& sweep_;
  Opcode opcode_;
  Type type_;
  Value a_;
  Value b_;
  Value c_;
};

void order_operands(Operation& operation) {
  const Value left = operation.left();
  const Value right = operation.right();
  if ((left.is_constant() && !right.is_constant()) ||
      (left.is_variable() && right.is_variable() && right.id() < left.id())) {
    std::swap(operation.arguments[0], operation.arguments[1]);
  }
}

void fold_address(Operation& access, const Sweep& sweep) {
  if (const Sum address = sweep.as_sum(access.left()); address.base.is_variable()) {
    access.arguments[0] = sweep.known(address.base);
    access.offset = static_cast<std::int64_t>(address.offset + access.offset);
  }
}

/// guard (not x), c  =>  guard x, (not c)
void fold_negation(Operation& guard, const Sweep& sweep) {
  const Operation* negation = sweep.with_constant(Opcode::Xor, guard.left());
  if (negation != nullptr && negation->type() == Type::I1) {
    guard.arguments = {sweep.known(negation->left()),
                       Value::boolean(guard.right() != negation->right())};
  }
}

}  // namespace

Folded fold(Operation& operation, Sweep& sweep) {
  if (is_pure(operation.opcode)) {
    if (const Folded computed = ir::fold_constants(operation)) {
      return computed;
    }
    if (info(operation.opcode).commutative) {
      order_operands(operation);
    }
    return Folder(operation, sweep).run();
  }
  switch (operation.opcode) {
    case Opcode::Load:
    case Opcode::Store: fold_address(operation, sweep); break;
    case Opcode::Guard:
    case Opcode::Branch: fold_negation(operation, sweep); break;
    default: break;
  }
  return std::nullopt;
}

}  // namespace weft::optimizer
