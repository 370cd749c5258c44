// The operators of Integers and Floats. Comparisons between them are exact. Arithmetic that mixes
// them is done in Floats, unless the Integer is too large for one.
#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>

#include "primitives/numbers.hpp"
#include "primitives/primitives.hpp"

namespace st {
namespace {

using big::divides;
using big::Operation;
using weft::box_float;
using weft::box_integer;
using weft::is_float;
using weft::is_integer;
using weft::unbox_float;
using weft::unbox_integer;

bool are_numbers(Arguments arguments) { return is_number(arguments[0]) && is_number(arguments[1]); }

bool is_zero(Ref number) {
  return is_integer(number) ? unbox_integer(number) == 0
                            : is_float(number) && unbox_float(number) == 0;
}

/// Whether it is a Float, or a small Integer of which a Float has every bit.
bool is_exact_as_double(Ref number) {
  constexpr std::int64_t most = std::int64_t{1} << std::numeric_limits<double>::digits;
  return is_integer(number) ? static_cast<std::uint64_t>(unbox_integer(number) + most) <= 2 * most
                            : is_float(number);
}

bool is_big(Ref number) { return !is_integer(number) && !is_float(number); }

std::int64_t shifted(std::int64_t number, std::int64_t distance) {
  if (distance < 0) {
    return number >> (distance < -63 ? 63 : -distance);
  }
  return distance < 64 && (number << distance) >> distance == number ? number << distance
                                                                     : does_not_fit;
}

/// Operands have 61 bits, so only a product or a shift can overflow 64.
template <Operation Kind>
std::int64_t on_integers(std::int64_t x, std::int64_t y) {
  std::int64_t result = 0;
  switch (Kind) {
    case Operation::Add: return x + y;
    case Operation::Subtract: return x - y;
    case Operation::Multiply: return small_product(x, y);
    case Operation::Quotient: return x / y;
    // The signs come first. They seldom differ, so a trace does not fork on the remainder.
    case Operation::FlooredQuotient: return (x / y) - ((x ^ y) < 0 && x % y != 0 ? 1 : 0);
    case Operation::Modulo:
      result = x % y;
      return (result ^ y) < 0 && result != 0 ? result + y : result;
    case Operation::Remainder: return x % y;
    case Operation::And: return x & y;
    case Operation::Or: return x | y;
    case Operation::Xor: return x ^ y;
    case Operation::Shift: return shifted(x, y);
  }
  return result;
}

template <Operation Kind>
Ref on_doubles(double x, double y) {
  switch (Kind) {
    case Operation::Add: return box_float(x + y);
    case Operation::Subtract: return box_float(x - y);
    case Operation::Multiply: return box_float(x * y);
    case Operation::Quotient: return box_float(x / y);
    case Operation::Modulo:
    case Operation::Remainder: return box_float(std::fmod(x, y));
    default: return failed();
  }
}

/// Like to_double(), but an Integer stays finite.
double to_bounded_double(Ref number) {
  constexpr double most = std::numeric_limits<double>::max();
  return is_float(number) ? unbox_float(number) : std::clamp(to_double(number), -most, most);
}

/// For a Float and a big Integer, in either order.
template <Operation Kind>
WEFT_DONT_LOOK_INSIDE Ref on_double_and_big(Ref x, Ref y) {
  constexpr bool is_remainder = Kind == Operation::Modulo || Kind == Operation::Remainder;
  const bool is_bitwise = Kind > Operation::Remainder;
  const bool has_infinite_operand = !is_finite(x) || !is_finite(y);
  if (is_bitwise || std::isfinite(to_double(is_float(x) ? y : x)) ||
      (is_remainder && has_infinite_operand)) {
    return on_doubles<Kind>(to_double(x), to_double(y));
  }
  if (!has_infinite_operand && ((!is_zero(x) && !is_zero(y)) || Kind <= Operation::Subtract)) {
    const double result = big::apply_and_round(Kind, x, y);
    return box_float(is_remainder ? std::copysign(result, to_double(x)) : result);
  }
  // Beside a zero, an infinity or a NaN, only the sign of the Integer matters.
  return on_doubles<Kind>(to_bounded_double(x), to_bounded_double(y));
}

/// For an Integer over a Float, where a Float cannot hold the first, or the quotient.
WEFT_DONT_LOOK_INSIDE Ref large_quotient(Ref x, Ref y) {
  if (is_finite(y)) {
    return big::truncated_quotient(x, y);
  }
  return std::isnan(unbox_float(y)) ? failed() : box_integer(0);
}

/// Its divisions are SOM's: a Float may be divided by zero, and an Integer's quotient is whole.
template <Operation Kind>
Ref arithmetic(Vm& /*vm*/, Arguments arguments) {
  const Ref x = arguments[0];
  const Ref y = arguments[1];
  if (!are_numbers(arguments) || (divides(Kind) && !is_float(x) && is_zero(y))) {
    return failed();
  }
  if (is_integer(x) && is_integer(y)) {
    const std::int64_t result = on_integers<Kind>(unbox_integer(x), unbox_integer(y));
    if (weft::fits_integer(result)) {
      return box_integer(result);
    }
  } else if (Kind == Operation::Quotient && !is_float(x) && is_float(y)) {
    const Ref quotient = truncated(to_double(x) / unbox_float(y));
    return quotient != failed() ? quotient : large_quotient(x, y);
  } else if (is_float(x) || is_float(y)) {
    return is_big(x) || is_big(y) ? on_double_and_big<Kind>(x, y)
                                  : on_doubles<Kind>(to_double(x), to_double(y));
  }
  return Kind != Operation::Shift || is_integer(y) ? big::apply(Kind, x, y) : failed();
}

Ref divide_as_doubles(Vm& /*vm*/, Arguments arguments) {
  const Ref x = arguments[0];
  const Ref y = arguments[1];
  if (!are_numbers(arguments) || (!is_float(x) && is_zero(y))) {
    return failed();
  }
  if (is_float(x) || is_float(y)) {
    if (is_big(x) || is_big(y)) {
      return on_double_and_big<Operation::Quotient>(x, y);
    }
  } else if (!is_exact_as_double(x) || !is_exact_as_double(y)) {
    return box_float(big::apply_and_round(Operation::Quotient, x, y));
  }
  return box_float(to_double(x) / to_double(y));
}

/// Pharo's `/`. It fails where the quotient is a Fraction, or needs GMP to tell.
Ref divide_exactly(Vm& vm, Arguments arguments) {
  const Ref x = arguments[0];
  const Ref y = arguments[1];
  if (is_zero(y)) {
    return failed();
  }
  if (is_integer(x) && is_integer(y)) {
    return unbox_integer(x) % unbox_integer(y) == 0 ? arithmetic<Operation::Quotient>(vm, arguments)
                                                    : failed();
  }
  return is_float(x) || is_float(y) ? divide_as_doubles(vm, arguments) : failed();
}

/// Pharo's `//`, `\\`, `quo:` and `rem:`. With a Float, all four go by the rounded quotient, so
/// that a quotient and its remainder always agree.
template <Operation Kind>
Ref divide_wholly(Vm& vm, Arguments arguments) {
  const Ref x = arguments[0];
  const Ref y = arguments[1];
  if (!are_numbers(arguments) || is_zero(y)) {
    return failed();
  }
  if (!is_float(x) && !is_float(y)) {
    return arithmetic<Kind>(vm, arguments);
  }
  if (is_big(x) || is_big(y)) {
    return failed();
  }
  const double quotient = to_double(x) / to_double(y);
  const bool floors = Kind == Operation::FlooredQuotient || Kind == Operation::Modulo;
  const double whole = floors || quotient >= 0 ? floored(quotient) : 0 - floored(-quotient);
  if (Kind == Operation::FlooredQuotient || Kind == Operation::Quotient) {
    return truncated(whole);
  }
  return std::isfinite(whole) ? box_float(to_double(x) - (whole * to_double(y))) : failed();
}

template <class Relation>
Ref compare(Vm& /*vm*/, Arguments arguments) {
  const Ref x = arguments[0];
  const Ref y = arguments[1];
  if (is_integer(x) && is_integer(y)) {
    return boolean(Relation()(unbox_integer(x), unbox_integer(y)));
  }
  if (!are_numbers(arguments)) {
    return failed();
  }
  if (is_exact_as_double(x) && is_exact_as_double(y)) {
    return boolean(Relation()(to_double(x), to_double(y)));
  }
  if (is_float(x)) {
    return boolean(Relation()(0.0, big::compare_with_double(y, unbox_float(x))));
  }
  return boolean(is_float(y) ? Relation()(big::compare_with_double(x, unbox_float(y)), 0.0)
                             : Relation()(big::compare(x, y), 0));
}

/// Numbers have no identity apart from their value.
Ref is_same_number(Vm& vm, Arguments arguments) {
  if (!are_numbers(arguments)) {
    return failed();
  }
  return is_float(arguments[0]) == is_float(arguments[1]) ? compare<std::equal_to<>>(vm, arguments)
                                                          : boolean(false);
}

}  // namespace

void install_arithmetic_primitives(Vm& vm) {
  for (const std::string holder : {"Integer", "Float"}) {
    install(vm, holder,
            {
                {"+", arithmetic<Operation::Add>},
                {"-", arithmetic<Operation::Subtract>},
                {"*", arithmetic<Operation::Multiply>},
                {"/", divide_exactly},
                {"=", compare<std::equal_to<>>},
                {"==", is_same_number},
                {"<", compare<std::less<>>},
                {"<=", compare<std::less_equal<>>},
                {">", compare<std::greater<>>},
                {">=", compare<std::greater_equal<>>},
            });
    install(vm, "SOM " + holder,
            {{"/", arithmetic<Operation::Quotient>}, {"=", compare<std::equal_to<>>}});
  }
  install(vm, "Number",
          {
              {"//", divide_wholly<Operation::FlooredQuotient>},
              {"\\\\", divide_wholly<Operation::Modulo>},
              {"%", divide_wholly<Operation::Modulo>},
              {"quo:", divide_wholly<Operation::Quotient>},
              {"rem:", divide_wholly<Operation::Remainder>},
          });
  install(vm, "SOM Number",
          {
              {"//", divide_as_doubles},
              {"%", arithmetic<Operation::Modulo>},
              {"rem:", arithmetic<Operation::Remainder>},
          });
  install(vm, "Integer",
          {
              {"&", arithmetic<Operation::And>},
              {"bitAnd:", arithmetic<Operation::And>},
              {"bitOr:", arithmetic<Operation::Or>},
              {"bitXor:", arithmetic<Operation::Xor>},
              {"<<", arithmetic<Operation::Shift>},
              {"bitShift:", arithmetic<Operation::Shift>},
              {"asFloatOver:", divide_as_doubles},
          });
}

}  // namespace st
