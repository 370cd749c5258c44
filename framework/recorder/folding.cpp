// The recorder's inner loop. Most steps only decode the guest's program: all their operands are
// constants, so they record nothing. This does them in the machine's registers and in their shadows
// at once, and stops at the first step that needs more.
#include "ir/semantics.hpp"
#include "recorder/recorder.hpp"

namespace weft::recorder {
namespace {

using ir::Type;
using ir::Value;
using ir::Word;
using jitcode::Kind;
using jitcode::Operand;

/// Neither a reference, which needs a handle, nor a float, whose operations raise flags.
bool is_number_of_bits(Type type) { return type <= Type::I64; }

/// The registers of the top frame.
struct Registers {
  const jitcode::Image& image;
  Word* words;
  Value* shadows;

  [[nodiscard]] Word word(Operand operand) const {
    return *(jitcode::is_constant(operand) ? &image.constants[~operand] : &words[operand]);
  }
  /// It may miss a variable that a guard has made a constant.
  [[nodiscard]] bool is_constant(Operand operand) const {
    return jitcode::is_constant(operand) || shadows[operand].is_constant();
  }
  [[nodiscard]] Value shadow(Operand operand) const {
    return jitcode::is_constant(operand)
               ? Value::constant(image.constant_types[~operand], image.constant(operand))
               : shadows[operand];
  }
  void fold(const jitcode::Instruction& instruction, Word bits) const {
    words[instruction.result] = bits;
    shadows[instruction.result] = Value::constant(instruction.type, bits);
  }
  void move(Operand to, Operand from) const {
    words[to] = word(from);
    shadows[to] = shadow(from);
  }
};

}  // namespace

void Recorder::fold_steps(std::size_t most_steps) {
  Frame& frame = machine_.frame();
  const Registers registers{image_, machine_.top_registers(), builder_.top_shadows()};
  const Instruction* const first = &image_.instructions[frame.function->code.first];
  const Instruction* next = frame.next;

  const auto folds = [&](const Instruction& now) __attribute__((always_inline)) {
    switch (now.kind) {
      case Kind::Compute:
        if (!registers.is_constant(now.a) || !registers.is_constant(now.b) ||
            !registers.is_constant(now.c) || !is_number_of_bits(std::max(now.type, now.from))) {
          return false;
        }
        registers.fold(now, ir::compute(now.opcode, now.type, now.from, registers.word(now.a),
                                        registers.word(now.b), registers.word(now.c)));
        return true;
      case Kind::Load: {
        const Word address = machine_.address_of(now);
        if (!registers.is_constant(now.a) || !registers.is_constant(now.c) ||
            now.type == Type::Ref || assignment_.checker != nullptr ||
            !assignment_.frozen.rely_on_latest(address, byte_size(now.type), dependent_)) {
          return false;
        }
        registers.fold(now, ir::load(now.type, address));
        return true;
      }
      case Kind::Freeze: freeze(now); return true;
      case Kind::WeAreJitted: registers.fold(now, 1); return true;
      case Kind::Goto:
        for_each_move(image_, now, [&](Operand to, Operand from) { registers.move(to, from); });
        next = first + now.target;
        return true;
      case Kind::Branch:
        next = first + (registers.word(now.a) != 0 ? now.target : now.otherwise);
        return registers.is_constant(now.a);
      case Kind::Switch: next = first + machine_.case_for(now); return registers.is_constant(now.a);
      default: return false;
    }
  };

  const Instruction* now = next++;
  std::size_t steps = steps_;
  for (; steps <= most_steps && folds(*now); ++steps) {
    now = next++;
  }
  frame.next = now;
  steps_ = steps;
}

}  // namespace weft::recorder
