#pragma once

#include "log.hpp"

namespace weft::inspect {

/// Writes one page that needs no other file. Throws Error.
void write_page(const Log& log, const std::string& path);

}  // namespace weft::inspect
