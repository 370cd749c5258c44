// What every generated interpreter is written with.
#pragma once

#include <algorithm>
#include <bit>
#include <cstring>
#include <limits>
#include <memory>
#include <weft/jit.hpp>

#include "callbacks.hpp"
#include "cells.hpp"
#include "guest.hpp"
#include "parts.hpp"

namespace fuzz {

using i8 = std::int8_t;
using u8 = std::uint8_t;
using i16 = std::int16_t;
using u16 = std::uint16_t;
using i32 = std::int32_t;
using u32 = std::uint32_t;
using i64 = std::int64_t;
using u64 = std::uint64_t;
using i128 = __int128;
using u128 = unsigned __int128;
using f32 = float;
using f64 = double;
using f80 = long double;

/// The handlers are numbered after these.
enum Op : u32 { Repeat, Skip, Call, Observe, Return };

using Program = weft::ImmutableArray<Instruction>;

struct Position {
  BOOST_HANA_DEFINE_STRUCT(Position, (const Program*, program), (u32, pc));
};

// ---- Arithmetic that is defined for all operands ----

/// The bits of a computed NaN are unspecified, so none may be looked at.
template <class Float>
Float tame(Float number) {
  return __builtin_isnan(number) ? Float(0.5) : number;
}

template <class Integer, class Float>
Integer to_integer(Float number) {
  using Limits = std::numeric_limits<Integer>;
  return number > Float(Limits::min()) && number < Float(Limits::max()) ? Integer(number) : 1;
}

template <class Integer>
Integer divisor(Integer number) {
  return number == 0 || number == Integer(-1) ? 3 : number;
}

// ---- The state of a machine ----

struct Common {
  void see(u64 value) { digest = (std::rotl(digest, 23) ^ value) * 0x9e3779b97f4a7c15; }
  void see_float(f64 value) { see(std::bit_cast<u64>(tame(value))); }
  void stir() { noise = std::rotl(noise * 6364136223846793005 + 1442695040888963407, 29); }
  void enter(int handler) { traced |= u32{weft::we_are_jitted()} << handler; }

  u64 digest = 0;
  u32 traced = 0;
  u64 noise = 1;
  u32 tick = 0;  ///< Counts the rounds of all guest loops.
  std::vector<i32> stack;
  weft::QuasiImmutable<i32> setting = 5;
  weft::ImmutableArray<i16> table = {3, -1, 32767, 0, -32768, 77, 2, 9};
  Cells cells;
  Parts parts;
  library::Socket socket;
  library::Arena arena;
  library::Fiber fiber;
  CookieStream stream;
  const Program* nested = nullptr;  ///< What reenter() runs. It is null while that is running.
};

struct Mishap {
  u64 value;
};

struct WorseMishap : Mishap {
  std::shared_ptr<u64> more;
};

/// Shows when it is destroyed, and what its subject holds by then.
template <class Integer>
struct Witness {
  Witness(Common& common, Integer& watched) : machine(common), subject(watched) {}
  Witness(const Witness&) = delete;
  Witness& operator=(const Witness&) = delete;
  ~Witness() {
    machine.see(subject);
    subject = Integer(subject ^ 5);
  }

  Common& machine;
  Integer& subject;
};

template <class Machine>
using Portal = u64 (*)(Machine&, const Program&, u32);

template <class Machine>
void reenter(Machine& machine, Portal<Machine> portal) {
  if (const Program* program = std::exchange(machine.nested, nullptr)) {
    try {
      machine.see(portal(machine, *program, 0));
    } catch (...) {
      machine.nested = program;
      throw;
    }
    machine.nested = program;
  }
}

/// A portal catches each Mishap, but lets an integer pass.
template <class Machine>
Outcome run_guest(const std::vector<Instruction>& code, Portal<Machine> portal) {
  const Program program(code);
  const auto handler = std::ranges::find_if(code, [](auto each) { return each.op > Return; });
  const Program nested = {*handler, {Repeat, 3, 0}, {Return, 0, 0}};
  const weft::Heap heap("eden=16K,restless");
  const auto machine = std::make_unique<Machine>();
  machine->nested = &nested;
  for (int call = 0; call < 6; ++call) {
    try {
      machine->see(portal(*machine, program, 0));
    } catch (i32 thrown) {
      machine->see(thrown);
    }
    machine->stir();
    machine->observe();
  }
  machine->fiber.finish();
  weft::verify_heap();
  return {machine->digest, machine->traced};
}

}  // namespace fuzz
