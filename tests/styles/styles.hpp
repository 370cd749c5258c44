// Seven small interpreters, each in a style that C++ authors really use, with nothing added but
// hints. Each runs its own version of one guest program, and returns the sum:
//
//   sum = 0; i = 0
//   while i < rounds:
//     if i is a multiple of 4: sum = sum + i * 3
//     else:                    sum = sum - (i + 1)
//     i = i + 1
#pragma once

#include <cstdint>

namespace styles {

std::int64_t run_vector_stack(std::int64_t rounds);
std::int64_t run_variant_values(std::int64_t rounds);
std::int64_t run_shared_objects(std::int64_t rounds);
std::int64_t run_nan_boxing(std::int64_t rounds);
std::int64_t run_computed_goto(std::int64_t rounds);
std::int64_t run_handler_table(std::int64_t rounds);
std::int64_t run_tail_calls(std::int64_t rounds);

}  // namespace styles
