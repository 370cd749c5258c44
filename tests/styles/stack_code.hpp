// The bytecode that the five stack machines share.
#pragma once

#include <cstddef>
#include <cstdint>
#include <weft/jit.hpp>

namespace styles {

enum class Op : std::uint8_t {
  Push,
  Load,
  Store,
  Add,
  Subtract,
  Multiply,
  And,
  Less,
  JumpIfZero,
  Jump,
  Return
};

struct Instruction {
  Op op;
  std::int32_t operand = 0;
};

struct Program {
  weft::ImmutableArray<Instruction> code;
};

struct Position {
  BOOST_HANA_DEFINE_STRUCT(Position, (const Program*, program), (std::size_t, pc));
};

/// The variable 0 is the number of rounds.
inline constexpr std::size_t variable_count = 3;

inline Program stack_program() {
  using enum Op;
  constexpr int rounds = 0;
  constexpr int sum = 1;
  constexpr int i = 2;
  // clang-format off
  return {{
      /*  0 */ {Push, 0}, {Store, sum}, {Push, 0}, {Store, i},
      /*  4 */ {Load, i}, {Load, rounds}, {Less}, {JumpIfZero, 30},
      /*  8 */ {Load, i}, {Push, 3}, {And}, {JumpIfZero, 19},
      /* 12 */ {Load, sum}, {Load, i}, {Push, 1}, {Add}, {Subtract}, {Store, sum}, {Jump, 25},
      /* 19 */ {Load, sum}, {Load, i}, {Push, 3}, {Multiply}, {Add}, {Store, sum},
      /* 25 */ {Load, i}, {Push, 1}, {Add}, {Store, i}, {Jump, 4},
      /* 30 */ {Load, sum}, {Return}}};
  // clang-format on
}

}  // namespace styles
