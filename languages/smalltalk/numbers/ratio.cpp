#include "numbers/ratio.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>

namespace st {
namespace {

using Limits = std::numeric_limits<double>;

/// Bits that the quotient has beyond a Double's: one for the half, and one for all below it.
constexpr std::int64_t guard_bits = 2;
/// The exponent of the smallest Double.
constexpr std::int64_t least_exponent = Limits::min_exponent - Limits::digits;

double nearest_magnitude(const mpz_class& numerator, const mpz_class& denominator) {
  // The ratio is within a factor of two of 2^magnitude.
  const auto magnitude = static_cast<std::int64_t>(bit_length(numerator) - bit_length(denominator));
  if (numerator == 0 || magnitude < least_exponent - guard_bits) {
    return 0;
  }
  if (magnitude > Limits::max_exponent) {
    return Limits::infinity();
  }
  const std::int64_t scale = std::max(magnitude - Limits::digits, least_exponent) - guard_bits;
  const mpz_class dividend = abs(numerator) << std::max<std::int64_t>(-scale, 0);
  const mpz_class divisor = abs(denominator) << std::max<std::int64_t>(scale, 0);
  mpz_class quotient;
  mpz_class remainder;
  mpz_tdiv_qr(quotient.get_mpz_t(), remainder.get_mpz_t(), dividend.get_mpz_t(),
              divisor.get_mpz_t());

  const std::uint64_t bits = quotient.get_ui() | (remainder != 0 ? 1 : 0);
  const std::int64_t excess =
      std::max(static_cast<std::int64_t>(bit_length(quotient)) - Limits::digits, guard_bits);
  const std::uint64_t half = std::uint64_t{1} << (excess - 1);
  const std::uint64_t rounded = (bits + half - 1 + ((bits >> excess) & 1)) >> excess;
  return std::ldexp(static_cast<double>(rounded), static_cast<int>(scale + excess));
}

}  // namespace

double nearest_double(const mpz_class& numerator, const mpz_class& denominator) {
  const double magnitude = nearest_magnitude(numerator, denominator);
  return (numerator < 0) != (denominator < 0) ? -magnitude : magnitude;
}

}  // namespace st
