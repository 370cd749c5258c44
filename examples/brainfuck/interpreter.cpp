// An ordinary switch loop. The driver and its two calls are all it takes to give it a JIT.
#include "interpreter.hpp"

#include <cstdlib>
#include <memory>
#include <new>
#include <span>
#include <weft/jit.hpp>

#include "io.hpp"

namespace brainfuck {
namespace {

using Tape = std::span<std::uint8_t, tape_size>;

// The greens: what names a place in the guest program. They are constants in a trace, so fetching
// and decoding instructions folds away, and only the work on the tape is left.
struct Position {
  BOOST_HANA_DEFINE_STRUCT(Position, (const Program*, program), (std::size_t, pc));
};

std::string describe(const Position& position) {
  return position.program->places[position.pc].text();
}

constexpr weft::Driver<Position> driver{"brainfuck", {.location = describe}};

[[noreturn]] void fail_off_tape(const Program& program, std::size_t pc) {
  throw Error(program.places[pc],
              program.code[pc].operand < 0
                  ? "moved left of the tape's first cell"
                  : "moved right of the tape's " + std::to_string(tape_size) + " cells");
}

void interpret(const Program& program, Tape tape) {
  std::size_t pc = 0;
  std::size_t head = 0;
  while (pc < program.code.size()) {
    driver.jit_merge_point({&program, pc});  // Weft finds the other live variables itself.
    const Instruction next = program.code[pc++];
    switch (next.op) {
      case Op::Add: tape[head] += next.operand; break;
      case Op::Move:
        head += next.operand;
        if (head >= tape.size()) {  // Left of cell 0 wraps round, so one test serves both ends.
          fail_off_tape(program, pc - 1);
        }
        break;
      case Op::Output: write_byte(tape[head]); break;
      case Op::Input: tape[head] = read_byte_or(tape[head]); break;
      case Op::LoopStart:
        if (tape[head] == 0) {
          pc = next.operand;
        }
        break;
      case Op::LoopEnd:
        if (tape[head] != 0) {
          pc = next.operand;
          driver.can_enter_jit({&program, pc});  // A back edge: hot loops are found here.
        }
        break;
    }
  }
}

}  // namespace

void run(const Program& program) {
  // calloc maps zero pages, so the tape takes memory only as far as the head has been.
  const std::unique_ptr<std::uint8_t, decltype(&std::free)> cells(
      static_cast<std::uint8_t*>(std::calloc(tape_size, 1)), &std::free);
  if (!cells) {
    throw std::bad_alloc();
  }
  interpret(program, Tape(cells.get(), tape_size));
}

}  // namespace brainfuck
