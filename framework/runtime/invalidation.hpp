// Why some code is being thrown away.
#pragma once

#include <cstdint>
#include <string_view>

namespace weft::runtime {

/// A line of the interpreter, or, without a number, none.
struct SourcePlace {
  const char* file = "";
  std::uint32_t line = 0;
};

struct Invalidation {
  std::string_view cause;  ///< As the log names it.
  // Of a thaw:
  std::uint32_t read_at = 0;  ///< Where it was frozen, among the sources of the readers' image.
  SourcePlace written_at = {};
};

}  // namespace weft::runtime
