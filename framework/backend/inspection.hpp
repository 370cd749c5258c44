// What the log, a profiler or a debugger asks of the back end, and what it gets. A *line* is a
// place in the text of a trace, from 0, where the heading of a block counts too.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "ir/value.hpp"

namespace weft::backend {

/// Finds out whether a value ever varies. Tier 1 code shows it the value after a line.
struct Probe {
  std::uint32_t line = 0;
  ir::Value value;

  ir::Word last = 0;
  std::uint64_t runs = 0;
  std::uint64_t changes = 0;

  static void see(Probe* probe, ir::Word now) {
    probe->changes += probe->runs++ != 0 && now != probe->last ? 1 : 0;
    probe->last = now;
  }
};

struct Inspection {
  std::string name = {};  ///< Of the function, and unique. If it is empty, nothing is inspected.
  /// Unless it is 0, the code names this unit and its line in `Context::activity` before each call.
  std::uint32_t sampled_unit = 0;
  std::span<Probe> probes = {};  ///< In order of their lines.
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
