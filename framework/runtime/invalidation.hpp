// Why some code is being thrown away.
#pragma once

#include <cstdint>
#include <string_view>

#include "tracer/thaw_registry.hpp"

namespace weft::runtime {

struct Invalidation {
  std::string_view cause;  ///< As the log names it.
  // Of a thaw:
  std::uint32_t read_at = 0;  ///< Where it was frozen, among the sources of the readers' image.
  tracer::SourcePlace written_at = {};
};

}  // namespace weft::runtime
