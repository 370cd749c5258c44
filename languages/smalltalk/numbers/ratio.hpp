// From exact ratios to Doubles. GMP's own conversions truncate where they should round.
#pragma once

#include <gmpxx.h>

namespace st {

inline std::size_t bit_length(const mpz_class& number) {
  return mpz_sizeinbase(number.get_mpz_t(), 2);
}

/// Rounds once, ties to even, as the processor does. The denominator is not zero.
double nearest_double(const mpz_class& numerator, const mpz_class& denominator = 1);

}  // namespace st
