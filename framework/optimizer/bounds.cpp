#include "optimizer/bounds.hpp"

#include <algorithm>
#include <cassert>

#include "ir/semantics.hpp"
#include "optimizer/sweep.hpp"

namespace weft::optimizer {
namespace {

using ir::Int128;
using ir::Opcode;
using ir::Operation;
using ir::Type;
using ir::Value;

/// The interval, unless some number in it would wrap around.
std::optional<Interval> fitting(Int128 low, Int128 high, Type type) {
  if (!ir::fits_signed(low, type) || !ir::fits_signed(high, type)) {
    return std::nullopt;
  }
  return Interval{static_cast<std::int64_t>(low), static_cast<std::int64_t>(high)};
}

std::optional<Interval> sum(Interval a, Interval b, Type type) {
  return fitting(Int128{a.low} + b.low, Int128{a.high} + b.high, type);
}

std::optional<Interval> difference(Interval a, Interval b, Type type) {
  return fitting(Int128{a.low} - b.high, Int128{a.high} - b.low, type);
}

std::optional<Interval> product(Interval a, Interval b, Type type) {
  const auto [low, high] = std::minmax({Int128{a.low} * b.low, Int128{a.low} * b.high,
                                        Int128{a.high} * b.low, Int128{a.high} * b.high});
  return fitting(low, high, type);
}

/// Contradictions arise only on paths that never run, where any result will do.
Interval intersection(Interval a, Interval b) {
  const Interval both{std::max(a.low, b.low), std::min(a.high, b.high)};
  return both.low <= both.high ? both : a;
}

std::optional<Interval> shifted(Opcode opcode, Interval a, Interval count, Type type) {
  if (count.low != count.high || count.low <= 0 || count.low >= bit_width(type)) {
    return std::nullopt;
  }
  const auto by = static_cast<unsigned>(count.low);
  if (opcode == Opcode::Shl) {
    return fitting(Int128{a.low} << by, Int128{a.high} << by, type);
  }
  if (opcode == Opcode::AShr || a.low >= 0) {
    return Interval{a.low >> by, a.high >> by};
  }
  return fitting(0, all_ones(type) >> by, type);
}

std::optional<Interval> masked(Interval a, Interval b) {
  if (a.low < 0 && b.low < 0) {
    return std::nullopt;
  }
  return Interval{0, a.low < 0 ? b.high : std::min(a.high, b.low < 0 ? a.high : b.high)};
}

std::optional<Interval> result_interval(const Operation& operation, Interval a, Interval b,
                                        Interval c) {
  const Type type = operation.type();
  switch (operation.opcode) {
    case Opcode::Add: return sum(a, b, type);
    case Opcode::Sub: return difference(a, b, type);
    case Opcode::Mul: return product(a, b, type);
    case Opcode::And: return masked(a, b);
    case Opcode::Shl:
    case Opcode::LShr:
    case Opcode::AShr: return shifted(operation.opcode, a, b, type);
    case Opcode::URem:
    case Opcode::SRem:
      if (b.low <= 0) {
        return std::nullopt;
      }
      return Interval{operation.opcode == Opcode::SRem && a.low < 0 ? 1 - b.high : 0, b.high - 1};
    case Opcode::ZExt: return a.low >= 0 ? a : fitting(0, all_ones(operation.left().type()), type);
    case Opcode::SExt:
    case Opcode::Trunc: return fitting(a.low, a.high, type);
    case Opcode::PopCount:
    case Opcode::LeadingZeros:
    case Opcode::TrailingZeros: return fitting(0, bit_width(type), type);
    case Opcode::Select: return Interval{std::min(b.low, c.low), std::max(b.high, c.high)};
    default: return std::nullopt;
  }
}

std::optional<bool> is_less(Interval a, Interval b) {
  return a.high < b.low || a.low >= b.high ? std::optional(a.high < b.low) : std::nullopt;
}

std::optional<bool> decide(Opcode opcode, Interval a, Interval b, Type type) {
  const auto false_if = [](bool sure) { return sure ? std::optional(false) : std::nullopt; };
  switch (opcode) {
    case Opcode::Eq:
      return a == b && a.low == a.high ? true : false_if(a.high < b.low || b.high < a.low);
    case Opcode::SLt: return is_less(a, b);
    case Opcode::ULt: return a.low >= 0 && b.low >= 0 ? is_less(a, b) : std::nullopt;
    case Opcode::AddOverflows: return false_if(sum(a, b, type).has_value());
    case Opcode::SubOverflows: return false_if(difference(a, b, type).has_value());
    case Opcode::MulOverflows: return false_if(product(a, b, type).has_value());
    case Opcode::UMulOverflows: return false_if(a.low >= 0 && b.low >= 0 && product(a, b, type));
    default: return std::nullopt;
  }
}

/// For a test whether the product with a positive constant overflows: the numbers for which not.
std::optional<Interval> safe_factors(const Operation& test) {
  if (test.opcode != Opcode::MulOverflows || !test.right().is_constant() ||
      test.right().signed_bits() <= 0) {
    return std::nullopt;
  }
  const Interval all = Interval::of(test.left().type());
  return Interval{all.low / test.right().signed_bits(), all.high / test.right().signed_bits()};
}

}  // namespace

Interval Interval::of(Type type) {
  const auto high = static_cast<std::int64_t>(all_ones(type) >> 1);
  return {-high - 1, high};
}

Interval Bounds::recorded(Value value) const {
  if (value.is_constant()) {
    return {value.signed_bits(), value.signed_bits()};
  }
  const auto found = intervals_.find(value.id());
  return found != intervals_.end() ? found->second : Interval::of(value.type());
}

Interval Bounds::of(Value value, const Sweep& sweep) const {
  const Interval own = recorded(value);
  // A guard may have narrowed `x` since `x + c` was computed.
  if (const Operation* add = sweep.with_constant(Opcode::Add, value)) {
    return intersection(
        own, sum(recorded(add->left()), recorded(add->right()), value.type()).value_or(own));
  }
  return own;
}

void Bounds::narrow(Value value, Interval within, const Sweep& sweep) {
  while (value.is_variable() && within.low <= within.high) {
    const Interval narrowed = intersection(of(value, sweep), within);
    intervals_[value.id()] = narrowed;
    const Operation* add = sweep.with_constant(Opcode::Add, value);
    const auto before =
        add != nullptr ? difference(narrowed, recorded(add->right()), value.type()) : std::nullopt;
    if (!before) {
      return;
    }
    value = add->left();
    within = *before;
  }
}

std::optional<Value> Bounds::simplify(const Operation& operation, Sweep& sweep) const {
  if (info(operation.opcode).shape == ir::Shape::IntTest) {
    const Value number = operation.left();
    const Interval left = of(number, sweep);
    if (const auto outcome =
            decide(operation.opcode, left, of(operation.right(), sweep), number.type())) {
      return Value::boolean(*outcome);
    }
    // If it can overflow at one end only, a comparison tells. A loop's own test often decides that.
    const std::optional<Interval> safe = safe_factors(operation);
    if (safe && left.low >= safe->low) {
      return sweep.emit(Opcode::SLt, Type::I1,
                        {Value::constant(number.type(), safe->high), number});
    }
    if (safe && left.high <= safe->high) {
      return sweep.emit(Opcode::SLt, Type::I1, {number, Value::constant(number.type(), safe->low)});
    }
    return std::nullopt;
  }
  if (operation.opcode == Opcode::And && operation.right().is_constant()) {
    const ir::Word mask = operation.right().bits();
    const Interval value = of(operation.left(), sweep);
    if ((mask & (mask + 1)) == 0 && value.low >= 0 && static_cast<ir::Word>(value.high) <= mask) {
      return operation.left();
    }
  }
  return std::nullopt;
}

void Bounds::learn(const Operation& operation, const Sweep& sweep) {
  if (role_of(&operation) == ir::Role::Unbox && is_integer(operation.type())) {
    narrow(operation.result, {operation.primitive->least, operation.primitive->greatest}, sweep);
  }
  if (!is_pure(operation.opcode) || !is_integer(operation.type()) ||
      !is_integer(operation.left().type())) {
    return;
  }
  const auto operand = [&](std::size_t index) {
    return of(operation.arguments[std::min(index, operation.arguments.size() - 1)], sweep);
  };
  if (const auto interval = result_interval(operation, operand(0), operand(1), operand(2))) {
    assert(interval->low <= interval->high);
    intervals_[operation.result.id()] = *interval;
  }
}

/// Learns that `less + gap <= more`.
void Bounds::learn_less(Value less, Value more, int gap, bool is_signed, const Sweep& sweep) {
  assert(less.type() == more.type());
  const Interval all = Interval::of(less.type());
  const Interval upper = of(more, sweep);
  if (!is_signed && upper.low < 0) {
    return;  // As an unsigned number it may be huge, which says nothing of `less`.
  }
  const std::int64_t floor = is_signed ? all.low : 0;
  if (const auto below = fitting(floor, Int128{upper.high} - gap, less.type())) {
    narrow(less, *below, sweep);
  }
  if (const auto above = fitting(Int128{of(less, sweep).low} + gap, all.high, less.type())) {
    narrow(more, *above, sweep);
  }
}

void Bounds::learn_test(Value test, Value outcome, const Sweep& sweep) {
  const Operation* comparison = sweep.definition(test);
  if (comparison == nullptr || info(comparison->opcode).shape != ir::Shape::IntTest) {
    return;
  }
  const Value a = comparison->left();
  const Value b = comparison->right();
  if (comparison->opcode == Opcode::SLt || comparison->opcode == Opcode::ULt) {
    const bool is_signed = comparison->opcode == Opcode::SLt;
    if (outcome.is(1)) {
      learn_less(a, b, 1, is_signed, sweep);
    } else {
      learn_less(b, a, 0, is_signed, sweep);
    }
  } else if (const std::optional<Interval> safe = safe_factors(*comparison)) {
    narrow(a, outcome.is(0) ? *safe : Interval::of(a.type()), sweep);
  } else if (comparison->opcode == Opcode::Eq && outcome.is(0) && b.is_constant()) {
    const Interval was = of(a, sweep);
    if (was.low < was.high) {
      narrow(a,
             {was.low + (was.low == b.signed_bits() ? 1 : 0),
              was.high - (was.high == b.signed_bits() ? 1 : 0)},
             sweep);
    }
  }
}

}  // namespace weft::optimizer
