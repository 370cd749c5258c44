#pragma once

constexpr long step = 1;  // The tests edit this line.

/// Throws std::range_error on every thousandth number, from code that g++ has compiled.
long checked(long number);
