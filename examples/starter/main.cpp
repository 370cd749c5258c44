// A register machine with four instructions, and a JIT.
#include <array>
#include <cstdint>
#include <cstdio>
#include <weft/jit.hpp>

namespace {

enum class Op : std::uint8_t { Set, Add, JumpIfLess, Print };

struct Instruction {
  Op op;
  std::uint8_t a = 0;  // Two registers.
  std::uint8_t b = 0;
  std::uint32_t number = 0;  // A value, or the target of a jump.
};

using Code = weft::ImmutableArray<Instruction>;  // A read at a constant index folds away.

struct Position {  // The greens: what names a place in the guest program.
  BOOST_HANA_DEFINE_STRUCT(Position, (const Code*, code), (std::size_t, pc));
};
constexpr weft::Driver<Position> driver{"starter"};

void run(const Code& code) {
  std::array<std::uint64_t, 8> registers{};
  std::size_t pc = 0;
  while (pc < code.size()) {
    driver.jit_merge_point({&code, pc});  // Traces start and end here.
    const Instruction next = code[pc++];
    switch (next.op) {
      case Op::Set: registers[next.a] = next.number; break;
      case Op::Add: registers[next.a] += registers[next.b]; break;
      case Op::JumpIfLess:
        if (registers[next.a] < registers[next.b]) {
          pc = next.number;
          driver.can_enter_jit({&code, pc});  // Hot loops are found here.
        }
        break;
      case Op::Print: std::printf("%ju\n", std::uintmax_t{registers[next.a]}); break;
    }
  }
}

}  // namespace

int main() {
  enum : std::uint8_t { sum, i, one, limit };
  run({
      {.op = Op::Set, .a = one, .number = 1},
      {.op = Op::Set, .a = limit, .number = 100'000'000},
      {.op = Op::Add, .a = i, .b = one},
      {.op = Op::Add, .a = sum, .b = i},
      {.op = Op::JumpIfLess, .a = i, .b = limit, .number = 2},
      {.op = Op::Print, .a = sum},
  });
}
