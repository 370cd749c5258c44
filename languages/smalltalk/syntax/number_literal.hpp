// Number literals: 12, 1.5, 1e3, 1.5e-7, 16r1F, 16r-1F, 2r1.1 and 2r1e4. Pharo also has
// 1.5s2, which is exact, and exponents that start with d or q.
//
// SOM has only the first two, and needs no blank between a number and a selector. So `3rem: 2`,
// `30round` and `2exp` are still messages.
#pragma once

#include <cstddef>
#include <string>

#include "syntax/ast.hpp"

namespace st {

struct NumberLiteral {
  std::size_t length;  ///< In the source.
  ast::Literal::Kind kind;
  std::string value;  ///< In decimal, perhaps after a minus. That of an Integer has no exponent.
};

/// Reads the literal whose first digit is at `start`. Throws ProgramError.
NumberLiteral read_number(const Source& source, Place start);

}  // namespace st
