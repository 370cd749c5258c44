// What the log, a profiler or a debugger asks of the back end, and what it gets. A *line* is a
// place in the text of a trace, from 0, where the heading of a block counts too.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace weft::backend {

struct Inspection {
  std::string name = {};  ///< Of the function, and unique. If it is empty, nothing is inspected.
  /// Unless this is 0, the code notes this unit and its line as the thread's activity before each
  /// call. The `support::CurrentActivity` lies `activity_offset` bytes from the context.
  std::uint32_t sampled_unit = 0;
  std::int32_t activity_offset = 0;
  bool lists_llvm = false;
  bool lists_assembly = false;
  bool tells_gdb = false;
};

struct Listing {
  struct Instruction {
    std::uint32_t offset = 0;  ///< Of machine code, in its function.
    std::uint32_t line = 0;
    std::string text = {};
  };

  std::uint32_t size = 0;           ///< In bytes.
  std::vector<Instruction> starts;  ///< Each one whose line differs from the last, without text.
  std::vector<Instruction> llvm;
  std::vector<Instruction> assembly;
};

}  // namespace weft::backend
