// Tiny interpreters, each with one fault for `weft-inspect why` to find, and with its cure.
//
//   planted-faults FAULT [cured] [GUEST_NAME]
//
// A comment of the form `// FAULT: ROLE` marks a line that the finding must name.
#include <array>
#include <cstdio>
#include <string>
#include <weft/heap.hpp>
#include <weft/jit.hpp>
#include <weft/runtime.hpp>

#include "planted.hpp"

namespace planted {
namespace {

template <bool IsCured>
uint64_t missing_immutable(const Guest& guest) {
  struct Program : Guest {
    std::conditional_t<IsCured, weft::Immutable<uint64_t>, uint64_t> selector;
  };
  static Program program{guest, guest.name.size()};
  return repeat(program, 4'000'000, [](const Program& code, uint64_t round) {
    const uint64_t selector = code.selector;  // missing_immutable: at
    return look_up(selector) + round;
  });
}

/// Only the vector's pointer lies at a constant address, but the cost is in what it leads to.
template <bool IsCured>
uint64_t bytecode_in_vector(const Guest& guest) {
  struct Program : Guest {
    std::conditional_t<IsCured, weft::ImmutableArray<uint64_t>, std::vector<uint64_t>> code;
  };
  static Program program{guest, {3, 1, 4}};
  return repeat(program, 2'000'000, [](const Program& method, uint64_t round) {
    const uint64_t* code = method.code.data();  // bytecode_in_vector: at
    return look_up(code[0]) + look_up(code[1] + code[2]) + round;
  });
}

template <bool IsCured>
uint64_t missing_promote(const Guest& guest) {
  struct Class {
    weft::Immutable<uint64_t> methods;
  };
  static const Class only{guest.name.size()};
  static std::array<const Class*, 4> classes_of_objects;
  classes_of_objects.fill(&only);
  return repeat(guest, 4'000'000, [](const Guest&, uint64_t round) {
    const Class* seen = classes_of_objects.at(round % 4);
    const uint64_t methods =
        (IsCured ? weft::promote(seen) : seen)->methods;  // missing_promote: at
    return look_up(methods);
  });
}

uint64_t hash_in_loop(uint64_t value, uint64_t steps) {  // residual_call: callee
  for (uint64_t step = 0; step < steps; ++step) {        // residual_call: loop
    value = mix(value);
  }
  return value;
}

template <bool IsCured>
uint64_t residual_call(const Guest& guest) {
  return repeat(guest, 12'000'000, [](const Guest&, uint64_t round) {
    if constexpr (IsCured) {
      return weft::look_inside_iff(true, hash_in_loop, round, 20);
    }
    return hash_in_loop(round, 20);  // residual_call: at
  });
}

template <bool IsCured>
uint64_t surviving_allocation(const Guest& guest) {
  const weft::Heap heap("");
  const weft::Frame frame(1);
  frame.set(0, weft::allocate(weft::first_language_class, weft::Format::Fixed, 1));
  return repeat(guest, 50'000'000, [variables = frame.view()](const Guest&, uint64_t round) {
    weft::safepoint();
    const weft::Ref x = weft::box_integer(7);  // A box of a variable would be a second finding.
    constexpr weft::ClassIndex kind = weft::first_language_class;
    const weft::Ref point = weft::allocate_with(kind, x, x, x, x);  // surviving_allocation: at
    const weft::Ref kept = IsCured ? x : point;
    weft::set_slot(variables.get(0), 0, kept);  // surviving_allocation: escapes
    return round + weft::unbox_integer(weft::slot(point, 1));
  });
}

template <bool IsCured>
uint64_t unstable_promote(const Guest& guest) {
  return repeat(guest, 30'000'000, [](const Guest&, uint64_t round) {
    const uint64_t operand = (mix(mix(round)) >> 32) % 7;
    return IsCured ? operand : weft::promote(operand);  // unstable_promote: at
  });
}

template <bool IsCured>
uint64_t rewritten_quasi_immutable(const Guest& guest) {
  struct Program : Guest {
    weft::QuasiImmutable<uint64_t> version;
  };
  static Program program{guest, 1};
  uint64_t sum = 0;
  for (int definition = 0; definition < 100; ++definition) {
    if (!IsCured || program.version != 1) {
      program.version.set(1);  // rewritten_quasi_immutable: at
    }
    sum += repeat(program, 40'000, [](const Program& code, uint64_t round) {
      const uint64_t version = code.version;  // rewritten_quasi_immutable: read
      return look_up(version) + round;
    });
  }
  return sum;
}

template <bool IsCured>
uint64_t frequent_invalidation(const Guest& guest) {
  struct Program : Guest {
    weft::Immutable<uint64_t> code;
  };
  static Program program{guest, 1};
  uint64_t sum = 0;
  for (int evaluation = 0; evaluation < 50; ++evaluation) {
    if (!IsCured) {
      program.code = 1;  // frequent_invalidation: at
    }
    sum += repeat(program, 80'000, [](const Program& method, uint64_t round) {
      const uint64_t code = method.code;  // frequent_invalidation: read
      return look_up(code) + round;
    });
  }
  return sum;
}

template <bool IsCured>
uint64_t repeated_abort(const Guest& guest) {
  static uint64_t key = guest.name.size();
  return repeat(guest, 3'000'000, [](const Guest&, uint64_t round) {
    const uint64_t now = IsCured ? weft::promote(key) : key;
    weft::assert_constant(now);  // repeated_abort: at
    return look_up(now) + round;
  });
}

uint64_t scan(uint64_t value) {
  for (int step = 0; step < 4000; ++step) {
    value =
        mix(value) + (value >> 3) + (value >> 5) + (value >> 7) + (value >> 9);  // long_trace: at
  }
  return value;
}

template <bool IsCured>
uint64_t long_trace(const Guest& guest) {
  return repeat(guest, 1'500, [](const Guest&, uint64_t round) {
    return weft::look_inside_iff(!IsCured, scan, round);
  });
}

enum class Bytecode : std::uint8_t { Step, JumpIfRounds, JumpIfOdd, Stop };

/// Of its two backward jumps, the author has remembered only one.
template <bool IsCured>
uint64_t uncompiled_loop(const Guest& guest) {
  static constexpr std::array code = {Bytecode::Step, Bytecode::JumpIfRounds, Bytecode::Stop};
  uint64_t sum = 0;
  uint64_t rounds = 3'000'000;
  for (int pc = 0;;) {
    driver.jit_merge_point({&guest, pc});  // uncompiled_loop: at
    switch (weft::promote(&code)->at(pc++)) {
      case Bytecode::Step: sum = mix(sum + look_up(pc)); break;
      case Bytecode::JumpIfRounds:
        pc = --rounds != 0 ? 0 : pc;
        if (IsCured && pc == 0) {
          driver.can_enter_jit({&guest, pc});
        }
        break;
      case Bytecode::JumpIfOdd:
        if (sum % 2 != 0) {
          driver.can_enter_jit({&guest, pc = 0});  // uncompiled_loop: counted
        }
        break;
      case Bytecode::Stop: return sum;
    }
  }
}

const Interpreters faults = {PLANTED(missing_immutable),    PLANTED(missing_promote),
                             PLANTED(residual_call),        PLANTED(surviving_allocation),
                             PLANTED(unstable_promote),     PLANTED(rewritten_quasi_immutable),
                             PLANTED(repeated_abort),       PLANTED(long_trace),
                             PLANTED(uncompiled_loop),      PLANTED(bytecode_in_vector),
                             PLANTED(frequent_invalidation)};

}  // namespace
}  // namespace planted

int main(int count, char** words) {
  const weft::Runtime runtime;
  const bool is_cured = count > 2 && std::string(words[2]) == "cured";
  planted::Interpreters interpreters = planted::faults;
  interpreters.merge(planted::pitfalls());
  const planted::Guest guest{count > 3 ? words[3] : "Planted>>run"};
  std::puts(std::to_string(interpreters.at(words[1])[is_cured ? 1 : 0](guest)).c_str());
}
