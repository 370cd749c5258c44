#pragma once

#include <cstddef>

#include "program.hpp"

namespace brainfuck {

inline constexpr std::size_t tape_size = std::size_t{1} << 24;

/// Runs `program` on a fresh tape, from its leftmost cell. Throws Error if the head leaves it.
void run(const Program& program);

}  // namespace brainfuck
