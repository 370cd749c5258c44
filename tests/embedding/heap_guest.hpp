// A guest that allocates, and whose traces fold an object of its heap.
#pragma once

#include <weft/heap.hpp>

/// Returns `rounds` times the integer in the first slot of `step`.
std::int64_t add_in_boxes(const weft::QuasiImmutableRoot& step, std::int64_t rounds);
