// Integers of any size. One that fits an immediate is always an immediate.
#pragma once

#include <string>

#include "objects/values.hpp"

namespace st {

/// Small or big.
inline bool is_whole(Ref value) {
  return weft::is_integer(value) || class_index_of(value) == big_integer_class ||
         class_index_of(value) == negative_big_integer_class;
}

inline bool is_number(Ref value) { return is_whole(value) || weft::is_float(value); }

/// Stands for a result that fits no immediate.
inline constexpr std::int64_t does_not_fit = INT64_MAX;

/// Of two small integers. With one factor in the place that it has beside its tag, the machine's
/// overflow is the immediate's, so a trace has one test.
inline std::int64_t small_product(std::int64_t x, std::int64_t y) {
  std::int64_t product = 0;
  if (__builtin_mul_overflow(x << Ref::tag_bits, y, &product)) [[unlikely]] {
    return does_not_fit;
  }
  return product >> Ref::tag_bits;
}

/// The general case, done by GMP. Operands may be small too. A result of over 2^30 bits throws
/// weft::OutOfMemory, and so does work for which the system has no memory.
namespace big {

enum class Operation {
  Add,
  Subtract,
  Multiply,
  Quotient,         ///< Rounds toward zero.
  FlooredQuotient,  ///< Only of Integers.
  Modulo,           ///< What FlooredQuotient leaves.
  Remainder,        ///< What Quotient leaves.
  And,
  Or,
  Xor,
  Shift,
};

constexpr bool divides(Operation operation) {
  return operation >= Operation::Quotient && operation <= Operation::Remainder;
}

/// The divisor is not zero, and a shift, to the left, is by a small integer.
Ref apply(Operation operation, Ref left, Ref right);
int compare(Ref left, Ref right);
Ref gcd(Ref left, Ref right);
/// A number that compares with zero as `integer` does with `number`; so NaN for NaN.
double compare_with_double(Ref integer, double number);
/// An Integer if `integer` is a square, and else a Double.
Ref square_root(Ref integer);
double natural_logarithm(Ref integer);

// These take finite Doubles too, at their exact values. A divisor is not zero.

/// The Double that is nearest to the true result, of an operation up to Remainder. Modulo is
/// Remainder, as it is for Doubles.
double apply_and_round(Operation operation, Ref left, Ref right);
Ref truncated_quotient(Ref left, Ref right);
/// The Integer that is nearest to `number` times 10^`places`. A tie goes away from zero.
Ref round_shifted(Ref number, std::int64_t places);

std::uint64_t low_bits(Ref integer);
/// Only of a big integer.
std::size_t magnitude_bits(Ref integer);
double to_double(Ref integer);
std::string to_string(Ref integer, int base);

Ref from_unsigned(std::uint64_t number);
/// Truncates a finite number.
Ref from_double(double number);
/// Returns nil unless `text` is digits of that base, perhaps after a minus.
Ref parse(const std::string& text, int base = 10);

}  // namespace big
}  // namespace st
