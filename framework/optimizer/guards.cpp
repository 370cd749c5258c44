#include "optimizer/guards.hpp"

#include "optimizer/sweep.hpp"

namespace weft::optimizer {
namespace {

using ir::Opcode;
using ir::Operation;
using ir::Value;
using ir::Word;

/// Adds what the operands of `operation` must be, given its result.
void invert(const Operation& operation, Value result, Equalities& found) {
  const auto deduce = [&](Value operand, Word bits) {
    if (operand.is_variable()) {
      found.emplace_back(operand, Value::constant(operand.type(), bits));
    }
  };
  const bool has_constant = operation.arguments.size() > 1 && operation.right().is_constant();
  switch (operation.opcode) {
    case Opcode::ZExt:
    case Opcode::SExt: deduce(operation.left(), result.bits()); break;
    case Opcode::Bitcast:
      if (!ir::is_address(result.bits()) ||
          (result.type() != ir::Type::Ref && operation.left().type() != ir::Type::Ref)) {
        deduce(operation.left(), result.bits());
      }
      break;
    case Opcode::Eq:
      if (has_constant && result.is(1)) {
        deduce(operation.left(), operation.right().bits());
      }
      break;
    case Opcode::Add:
    case Opcode::Xor:
      if (has_constant) {
        const Word other = operation.right().bits();
        deduce(operation.left(),
               operation.opcode == Opcode::Add ? result.bits() - other : result.bits() ^ other);
      }
      break;
    case Opcode::And:
    case Opcode::Or:
      if (result.is(operation.opcode == Opcode::And ? all_ones(result.type()) : 0)) {
        deduce(operation.left(), result.bits());
        deduce(operation.right(), result.bits());
      }
      break;
    case Opcode::Select:
      if (has_constant && operation.arguments[2].is_constant() &&
          operation.right() != operation.arguments[2]) {
        deduce(operation.left(), operation.right() == result ? 1 : 0);
      }
      break;
    default: break;
  }
}

unsigned late_bit(const Operation& guard) {
  return guard.flags.has(ir::Flag::Late) ? 1U << (guard.size % 32) : 0;
}

}  // namespace

Equalities consequences(Value value, Value constant, const Sweep& sweep) {
  constexpr std::size_t enough = 16;  // Shared operands could make the list exponential.
  Equalities found;
  if (value.is_variable()) {
    found.emplace_back(value, constant);
  }
  for (std::size_t next = 0; next < found.size() && next < enough; ++next) {
    const auto [variable, its_value] = found[next];
    if (const Operation* operation = sweep.definition(variable)) {
      invert(*operation, its_value, found);
    }
  }
  return found;
}

std::optional<Value> Guards::simplify(const Operation& operation) const {
  bool redundant = false;
  switch (operation.opcode) {
    case Opcode::Guard:
    case Opcode::Branch: {
      const bool is_invariant =
          operation.left().is_variable() && operation.left().id() < first_variable_of_round_;
      const unsigned passed = late_guards_ | (is_invariant ? late_guards_before_ : 0);
      redundant = operation.left() == operation.right() || (passed & late_bit(operation)) != 0;
      break;
    }
    case Opcode::Assume: redundant = operation.left().is_constant(); break;
    case Opcode::Nested: redundant = operation.left() == operation.right(); break;
    case Opcode::CheckClasses:
      redundant = std::ranges::count(class_checks_, operation.address) != 0;
      break;
    case Opcode::GuardValid: redundant = !may_be_invalid_; break;
    default: break;
  }
  return redundant ? std::optional(Value()) : std::nullopt;
}

void Guards::learn(const Operation& operation) {
  late_guards_ |= late_bit(operation);
  if (operation.opcode == Opcode::CheckClasses) {
    class_checks_.push_back(operation.address);
  } else if (may_run_unseen_code(operation)) {
    class_checks_.clear();
  }
  if (operation.opcode == Opcode::Thaw || operation.opcode == Opcode::Fence ||
      operation.opcode == Opcode::CheckClasses || operation.flags.has(ir::Flag::Invalidates)) {
    may_be_invalid_ = true;
  } else if (operation.opcode == Opcode::GuardValid) {
    may_be_invalid_ = false;
  }
}

bool Guards::meet(const Guards& other) {
  const std::size_t lost = std::erase_if(class_checks_, [&](ir::Word check) {
    return std::ranges::count(other.class_checks_, check) == 0;
  });
  return (other.may_be_invalid_ && !std::exchange(may_be_invalid_, true)) || lost != 0;
}

void Guards::learn_equal(Value variable, Value same) { equals_.emplace(variable.id(), same); }

Value Guards::known(Value value) const {
  const auto found = value.is_variable() ? equals_.find(value.id()) : equals_.end();
  return found != equals_.end() ? known(found->second) : value;
}

}  // namespace weft::optimizer
