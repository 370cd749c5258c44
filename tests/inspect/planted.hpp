// What the tiny interpreters with planted faults share.
#pragma once

#include <array>
#include <map>
#include <string>
#include <weft/jit.hpp>

namespace planted {

using std::uint64_t;

struct Guest {
  std::string name;
};

struct Position {
  BOOST_HANA_DEFINE_STRUCT(Position, (const Guest*, guest), (int, pc));
};

inline std::string describe(const Position& position) {
  return position.guest->name + " @" + std::to_string(position.pc);
}

inline constexpr weft::Driver<Position> driver{"planted", {.location = describe}};

/// A store through `char` may change anything, so a loop cannot hoist its loads.
inline std::array<char, 64> output;

/// A guest loop whose body is a piece of C++. In a trace, `guest` is a constant.
template <class Program, class Body>
uint64_t repeat(Program& program, uint64_t rounds, Body body) {
  uint64_t sum = 0;
  for (Program* guest = &program; rounds != 0; --rounds) {
    driver.jit_merge_point({guest, 0});
    sum += body(*guest, rounds);
    output.at(sum % output.size()) = 1;
  }
  return sum;
}

inline uint64_t mix(uint64_t value) { return (value ^ (value >> 29)) * 0x9e3779b97f4a7c15; }

/// Stands for looking a method up.
WEFT_ELIDABLE inline uint64_t look_up(uint64_t key) {
  for (int step = 0; step < 40; ++step) {
    key = mix(key + 1);
  }
  return key;
}

using Interpreter = uint64_t (*)(const Guest&);
/// For each fault, the interpreter that has it and the one that is cured.
using Interpreters = std::map<std::string, std::array<Interpreter, 2>>;

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a template.
#define PLANTED(fault)                    \
  {                                       \
    #fault, { fault<false>, fault<true> } \
  }
// NOLINTEND(bugprone-macro-parentheses)

/// Those of pitfalls.cpp.
Interpreters pitfalls();

}  // namespace planted
