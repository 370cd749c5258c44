// What the log, a profiler or a debugger asks of the back end, and what it gets. A *line* is one of
// the text form of a trace. Lines count from 0, and the heading of a block is one too.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace weft::backend {

struct Inspection {
  std::string name = {};  ///< A unique name for the function. If it is empty, nothing is inspected.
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
    std::uint32_t offset = 0;  ///< The offset of a machine instruction in its function.
    std::uint32_t line = 0;
    std::string text = {};
  };

  std::uint32_t size = 0;  ///< The bytes of machine code.
  /// The machine instructions whose line differs from that of the one before. They have no text.
  std::vector<Instruction> starts;
  std::vector<Instruction> llvm;
  std::vector<Instruction> assembly;
};

}  // namespace weft::backend
