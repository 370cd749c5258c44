// A function's instructions while they are being written.
#pragma once

#include <llvm/ADT/SparseBitVector.h>

#include <vector>

#include "jitcode/format.hpp"

namespace weft::translator {

struct Draft {
  jitcode::Instruction instruction;
  /// The operands for `Instruction::list`. For a merge point, its greens and reds.
  std::vector<jitcode::Operand> list = {};
  unsigned results = 0;  ///< How many registers it writes, from `result` on.
  std::vector<jitcode::Operand> live = {};
};

using Registers = llvm::SparseBitVector<>;

/// Returns the registers that are live before each instruction. Fills in `live` wherever a guard or
/// a returning callee may resume.
std::vector<Registers> find_live_registers(std::vector<Draft>& code);

/// Numbers the registers anew, but for the parameters. Returns how many there are then.
std::uint32_t pack_registers(std::vector<Draft>& code, const std::vector<Registers>& live,
                             std::uint32_t parameter_count, std::uint32_t register_count);

/// Orders the moves of each `Goto` so that they can be made one by one. `spare` is a free register.
void order_moves(std::vector<Draft>& code, jitcode::Operand spare);

/// Collects a function's instructions. Until `finish`, the targets of their jumps are labels.
class Drafter {
 public:
  using Label = std::uint32_t;

  /// Sets the source line of the instructions that follow.
  void set_source(std::uint32_t source) { source_ = source; }
  [[nodiscard]] std::size_t size() const { return code_.size(); }

  void write(Draft draft);
  void write(const jitcode::Instruction& instruction, std::vector<jitcode::Operand> list = {},
             unsigned results = 0) {
    write(Draft{instruction, std::move(list), results});
  }

  Label new_label();
  /// Makes the label stand for the next instruction.
  void bind(Label label) { positions_[label] = code_.size(); }

  /// Keeps an instruction for the next `write_side_paths`, and returns the label that it will have.
  Label side_path(Draft draft);
  void write_side_paths();

  /// Resolves the labels.
  std::vector<Draft> finish();

 private:
  std::vector<Draft> code_;
  std::uint32_t source_ = 0;
  std::vector<std::uint32_t> positions_;  // For each label, the index of its instruction.
  std::vector<std::pair<Label, Draft>> side_paths_;
};

}  // namespace weft::translator
