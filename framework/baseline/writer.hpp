#pragma once

#include "backend/backend.hpp"
#include "baseline/assembler.hpp"

namespace weft::baseline {

/// Writes the function for a trace of one block, whose guards have no deferred work. The result
/// points into `code`.
backend::Assembled write_function(const backend::Request& request, Assembler& code);

}  // namespace weft::baseline
