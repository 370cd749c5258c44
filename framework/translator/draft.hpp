// A function's instructions while they are being written.
#pragma once

#include <vector>

#include "jitcode/format.hpp"

namespace weft::translator {

struct Draft {
  jitcode::Instruction instruction;
  std::vector<jitcode::Operand> list = {};  ///< Of a merge point: its greens and reds.
  unsigned results = 0;                     ///< How many registers it writes, from `result` on.
  std::vector<jitcode::Operand> live = {};
};

/// Fills in `live` wherever a guard or a returning callee may resume.
void find_live_registers(std::vector<Draft>& code);

}  // namespace weft::translator
