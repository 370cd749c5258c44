// What the exported symbols of the run time lead to.
#pragma once

#include <cstddef>

#include "weft/runtime.h"

namespace weft::runtime {

/// As `weft_forget_code`.
void report_dead_code(const void* begin, std::size_t bytes) noexcept;

extern const weft_detail_runtime_functions c_functions;

}  // namespace weft::runtime
