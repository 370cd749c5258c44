// Integers and Doubles. Comparisons between them are exact. Arithmetic that mixes them is done in
// Doubles, unless the Integer is too large for one.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <functional>
#include <limits>

#include "objects/integers.hpp"
#include "objects/strings.hpp"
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

constexpr std::int64_t does_not_fit = std::numeric_limits<std::int64_t>::max();

double to_double(Ref number) {
  if (is_float(number)) {
    return unbox_float(number);
  }
  return is_integer(number) ? static_cast<double>(unbox_integer(number)) : big::to_double(number);
}

Ref truncated(double number) {
  if (std::abs(number) < 0x1p60) {
    return box_integer(static_cast<std::int64_t>(number));
  }
  return std::isfinite(number) ? big::from_double(number) : failed();
}

bool are_numbers(Arguments arguments) { return is_number(arguments[0]) && is_number(arguments[1]); }

bool is_zero(Ref number) {
  return is_integer(number) ? unbox_integer(number) == 0
                            : is_float(number) && unbox_float(number) == 0;
}

/// Whether it is a Double, or a small Integer of which a Double has every bit.
bool is_exact_as_double(Ref number) {
  constexpr std::int64_t most = std::int64_t{1} << std::numeric_limits<double>::digits;
  return is_integer(number) ? static_cast<std::uint64_t>(unbox_integer(number) + most) <= 2 * most
                            : is_float(number);
}

bool is_big(Ref number) { return !is_integer(number) && !is_float(number); }
bool is_finite(Ref number) { return !is_float(number) || std::isfinite(unbox_float(number)); }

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
    case Operation::Multiply: return __builtin_mul_overflow(x, y, &result) ? does_not_fit : result;
    case Operation::Quotient: return x / y;
    case Operation::Modulo:
      result = x % y;
      return result != 0 && (result ^ y) < 0 ? result + y : result;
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

/// For a Double and a big Integer, in either order.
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

/// For an Integer over a Double, where a Double cannot hold the first, or the quotient.
WEFT_DONT_LOOK_INSIDE Ref large_quotient(Ref x, Ref y) {
  if (is_finite(y)) {
    return big::truncated_quotient(x, y);
  }
  return std::isnan(unbox_float(y)) ? failed() : box_integer(0);
}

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

Ref shift_right_unsigned(Vm& /*vm*/, Arguments arguments) {
  const Ref x = arguments[0];
  if (!is_integer(arguments[1]) || unbox_integer(arguments[1]) < 0) {
    return failed();
  }
  const std::int64_t distance = unbox_integer(arguments[1]);
  if (!is_integer(x) && big::compare(x, box_integer(0)) > 0) {
    return big::apply(Operation::Shift, x, box_integer(-distance));
  }
  const std::uint64_t result = distance < 64 ? big::low_bits(x) >> distance : 0;
  return result <= weft::max_integer ? box_integer(result) : big::from_unsigned(result);
}

template <class Word>
Ref truncate_to(Vm& /*vm*/, Arguments arguments) {
  return box_integer(static_cast<Word>(big::low_bits(arguments[0])));
}

/// Exact if the receiver is a square.
Ref integer_root(Vm& /*vm*/, Arguments arguments) {
  const Ref x = arguments[0];
  if (!is_integer(x)) {
    return big::square_root(x);
  }
  const double root = std::sqrt(to_double(x));
  if (std::isnan(root)) {
    return box_float(root);
  }
  const auto whole = static_cast<std::int64_t>(root + 0.5);  // NOLINT(bugprone-incorrect-roundings)
  return whole * whole == unbox_integer(x) ? box_integer(whole) : box_float(root);
}

Ref integer_logarithm(Vm& /*vm*/, Arguments arguments) {
  const Ref x = arguments[0];
  return box_float(is_integer(x) ? std::log(to_double(x)) : big::natural_logarithm(x));
}

Ref round_shifted(Vm& /*vm*/, Arguments arguments) {
  const Ref x = arguments[0];
  const Ref places = arguments[1];
  if (!is_finite(x) || !is_integer(places)) {
    return failed();
  }
  static constexpr std::array scales = {1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10};
  if (is_float(x) && is_index(places, scales.size())) {
    // The product's own rounding may take it onto a tie, but never across one.
    const double product = unbox_float(x) * scales[to_offset(places)];
    const double nearest = std::round(product);
    if (std::abs(product) < 0x1p51 && std::abs(product - nearest) != 0.5) {
      return truncated(nearest);
    }
  }
  return big::round_shifted(x, unbox_integer(places));
}

Ref double_power(Vm& /*vm*/, Arguments arguments) {
  return is_float(arguments[1])
             ? box_float(std::pow(unbox_float(arguments[0]), unbox_float(arguments[1])))
             : failed();
}

Ref print_integer(Vm& /*vm*/, Arguments arguments) {
  const Ref base = arguments[1];
  if (!is_index(base, 36) || unbox_integer(base) == 1) {
    return failed();
  }
  return make_string(big::to_string(arguments[0], static_cast<int>(unbox_integer(base))));
}

WEFT_DONT_LOOK_INSIDE Ref random_integer(Vm& vm, Arguments arguments) {
  if (!is_index(arguments[0], weft::max_integer)) {
    return failed();
  }
  return box_integer(
      std::uniform_int_distribution<std::int64_t>(1, unbox_integer(arguments[0]))(vm.random));
}

/// Called by name, it is an instruction. Through its address it would be a call.
double square_root(double number) { return std::sqrt(number); }

template <double (*Function)(double)>
Ref apply_to_double(Vm& /*vm*/, Arguments arguments) {
  return box_float(Function(unbox_float(arguments[0])));
}

/// The shortest text that reads back as the same Double.
WEFT_DONT_LOOK_INSIDE Ref print_double(Vm& /*vm*/, Arguments arguments) {
  const double number = unbox_float(arguments[0]);
  if (!std::isfinite(number)) {
    return make_string(std::isnan(number) ? "NaN" : number > 0 ? "Infinity" : "-Infinity");
  }
  std::string text = fmt::format("{}", number);
  const std::size_t exponent = std::min(text.find('e'), text.size());
  if (exponent < text.size()) {
    text = text.substr(0, exponent + 1) + std::to_string(std::stoi(text.substr(exponent + 1)));
  }
  return make_string(text.find('.') == std::string::npos ? text.insert(exponent, ".0") : text);
}

WEFT_DONT_LOOK_INSIDE Ref parse_double(Vm& /*vm*/, Arguments arguments) {
  if (!is_string(arguments[1])) {
    return failed();
  }
  const std::string text = to_utf8(arguments[1]);
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error == std::errc::invalid_argument || end != text.data() + text.size()) {
    return box_float(NAN);
  }
  // Out of range, from_chars does not tell an infinity from a zero.
  return box_float(error == std::errc() ? number : std::strtod(text.c_str(), nullptr));
}

}  // namespace

void install_number_primitives(Vm& vm) {
  install(vm, "Number",
          {
              {"+", arithmetic<Operation::Add>},
              {"-", arithmetic<Operation::Subtract>},
              {"*", arithmetic<Operation::Multiply>},
              {"/", arithmetic<Operation::Quotient>},
              {"//", divide_as_doubles},
              {"%", arithmetic<Operation::Modulo>},
              {"rem:", arithmetic<Operation::Remainder>},
              {"roundedTimesTenTo:", round_shifted},
              {"=", compare<std::equal_to<>>},
              {"==", is_same_number},
              {"<", compare<std::less<>>},
              {"<=", compare<std::less_equal<>>},
              {">", compare<std::greater<>>},
              {">=", compare<std::greater_equal<>>},
          });
  install(
      vm, "Integer",
      {
          {"&", arithmetic<Operation::And>},
          {"bitOr:", arithmetic<Operation::Or>},
          {"bitXor:", arithmetic<Operation::Xor>},
          {"<<", arithmetic<Operation::Shift>},
          {">>>", shift_right_unsigned},
          {"as32BitSignedValue", truncate_to<std::int32_t>},
          {"as32BitUnsignedValue", truncate_to<std::uint32_t>},
          {"asDouble", [](Vm&, Arguments arguments) { return box_float(to_double(arguments[0])); }},
          {"sqrt", integer_root},
          {"ln", integer_logarithm},
          {"printString:", print_integer},
          {"atRandom", random_integer},
      });
  install(vm, "Integer class",
          {
              {"fromString:",
               [](Vm&, Arguments arguments) {
                 return is_string(arguments[1]) ? big::parse(to_utf8(arguments[1])) : failed();
               }},
          });
  install(vm, "Float",
          {
              {"sqrt", apply_to_double<square_root>},
              {"sin", apply_to_double<std::sin>},
              {"cos", apply_to_double<std::cos>},
              {"arcTan", apply_to_double<std::atan>},
              {"exp", apply_to_double<std::exp>},
              {"ln", apply_to_double<std::log>},
              {"primRaisedTo:", double_power},
              {"asInteger",
               [](Vm&, Arguments arguments) { return truncated(unbox_float(arguments[0])); }},
              {"round",
               [](Vm&, Arguments arguments) {
                 return truncated(std::round(unbox_float(arguments[0])));
               }},
              {"asString", print_double},
          });
  install(vm, "Float class", {{"fromString:", parse_double}});
}

}  // namespace st
