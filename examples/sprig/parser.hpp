#pragma once

#include <cstddef>
#include <string_view>

#include "program.hpp"

namespace sprig {

/// Parsing, evaluating and freeing a tree all recurse, so its height has a limit.
inline constexpr std::size_t max_nesting = 200;

inline constexpr std::size_t max_arguments = 32;

/// Needs a weft::Heap, for the literals. Throws Error at the first syntax error.
Program parse(std::string_view source);

}  // namespace sprig
