// Why some code is being invalidated.
#pragma once

#include <cstdint>
#include <string_view>

#include "invalidation/watch_registry.hpp"

namespace weft::invalidation {

struct Cause {
  std::string_view name;  ///< As the log has it.
  // Only for a write to frozen memory:
  std::uint32_t read_at = 0;  ///< Where it was frozen, among the sources of the readers' image.
  SourceLine written_at = {};
};

}  // namespace weft::invalidation
