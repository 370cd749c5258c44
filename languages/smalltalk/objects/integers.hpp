// Integers of any size. One that fits an immediate is always an immediate.
#pragma once

#include <string>

#include "objects/values.hpp"

namespace st {

/// Small or big.
inline bool is_whole(Ref value) {
  return weft::is_integer(value) || class_index_of(value) == big_integer_class;
}

inline bool is_number(Ref value) { return is_whole(value) || weft::is_float(value); }

/// The general case, done by GMP. Operands may be small too. A result of over 2^30 bits throws
/// weft::OutOfMemory.
namespace big {

enum class Operation { Add, Subtract, Multiply, Quotient, Modulo, Remainder, And, Or, Xor, Shift };

/// The divisor is not zero, and a shift, to the left, is by a small integer.
Ref apply(Operation operation, Ref left, Ref right);
int compare(Ref left, Ref right);
Ref floor_of_root(Ref integer);

std::uint64_t low_bits(Ref integer);
double to_double(Ref integer);
std::string to_string(Ref integer, int base);

Ref from_unsigned(std::uint64_t number);
/// Truncates a finite number.
Ref from_double(double number);
/// Answers nil unless `text` is decimal digits, perhaps after a minus.
Ref parse(const std::string& text);

}  // namespace big
}  // namespace st
