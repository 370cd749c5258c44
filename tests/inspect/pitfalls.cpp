// Tiny interpreters whose fault invites the wrong advice: a hint that would be false, a mark on a
// function that is not the author's, or silence. They are run and marked as those of faults.cpp
// are.
#include <csignal>
#include <cstdlib>
#include <memory>
#include <unordered_map>
#include <vector>
#include <weft/heap.hpp>

#include "planted.hpp"

namespace planted {
namespace {

// ---- Guest calls that get no code
// ----------------------------------------------------------------

template <bool IsCured>
uint64_t fibonacci(const Guest& guest, uint64_t number);

template <bool IsCured>
uint64_t call_each(const Guest& guest, uint64_t number, uint64_t count) {  // hidden_calls: callee
  uint64_t sum = 0;
  for (uint64_t index = 1; index <= count; ++index) {  // hidden_calls: loop
    sum += fibonacci<IsCured>(guest, number - index);
  }
  return sum;
}

template <bool IsCured>
uint64_t fibonacci(const Guest& guest, uint64_t number) {
  const Guest* function = &guest;
  driver.jit_merge_point({function, 0});
  if (number < 2) {
    return number;
  }
  if constexpr (IsCured) {
    return weft::look_inside_iff(true, call_each<true>, *function, number, 2);
  }
  return call_each<IsCured>(*function, number, 2);  // hidden_calls: at
}

template <bool IsCured>
uint64_t hidden_calls(const Guest& guest) {
  return fibonacci<IsCured>(guest, 31);
}

/// A recursion in one dispatch loop. The guest never jumps back, so nothing counts.
template <bool IsCured>
uint64_t uncounted_calls(const Guest& guest) {
  enum : int { Enter, Between, Leave };
  static std::array<int, 64> return_addresses;
  uint64_t calls = 0;
  std::size_t depth = 0;
  for (int pc = Enter;;) {
    driver.jit_merge_point({&guest, pc});  // uncounted_calls: at
    if (pc != Leave && depth < 25) {
      return_addresses.at(depth++) = pc + 1;
      pc = Enter;
      calls = mix(calls + 1);
      if constexpr (IsCured) {
        driver.guest_call();
      }
    } else if (depth == 0) {
      return calls;
    } else if (depth > 25) {
      driver.can_enter_jit({&guest, pc});  // uncounted_calls: counted
    } else {
      pc = return_addresses.at(--depth);
      if constexpr (IsCured) {
        driver.guest_return();
      }
    }
  }
}

/// One function returns to many call sites, in an order that no branch predictor can learn.
template <bool IsCured>
uint64_t return_sites(const Guest& guest) {
  constexpr int callee = 0;
  uint64_t sum = 0;
  uint64_t calls = 5'000'000;
  for (int pc = 1; calls != 0;) {
    driver.jit_merge_point({&guest, pc});  // return_sites: at
    if (pc == callee) {
      pc = 1 + static_cast<int>((mix(mix(calls--)) >> 32) % 12);
      driver.guest_return();
    } else {
      sum += std::exchange(pc, callee);
      driver.guest_call();
    }
  }
  return sum;
}

template <bool IsCured>
uint64_t crash(const Guest& guest) {
  const uint64_t sum = repeat(guest, 1000, [](const Guest&, uint64_t round) { return round; });
  return IsCured ? sum : std::raise(SIGSEGV);
}

// ---- Exceptions
// ------------------------------------------------------------------------------------

struct Failure {
  uint64_t code;
};

uint64_t check_digits(uint64_t number, int count) {           // slow_throw: callee
  for (int digit = 0; digit < count; ++digit, number /= 4) {  // slow_throw: loop
    if (number % 4 == 3) {
      throw Failure{number};
    }
  }
  return number;
}

template <bool IsCured>
uint64_t slow_throw(const Guest& guest) {
  return repeat(guest, 300'000, [](const Guest&, uint64_t round) {
    try {
      if constexpr (IsCured) {
        return weft::look_inside_iff(true, check_digits, round, 2);
      }
      return check_digits(round, 2);  // slow_throw: at
    } catch (const Failure& failure) {
      return failure.code;
    }
  });
}

template <bool IsCured>
uint64_t slow_catch(const Guest& guest) {
  struct ByVirtualBase : virtual Failure {};
  return repeat(guest, 100'000, [](const Guest&, uint64_t round) {
    std::conditional_t<IsCured, Failure, ByVirtualBase> thrown;
    thrown.code = round;
    try {
      throw decltype(thrown)(thrown);  // slow_catch: at
    } catch (const Failure& failure) {
      return failure.code;
    }
  });
}

// ---- Values that hold still, but are not immutable
// -------------------------------------------------

template <bool IsCured>
uint64_t volatile_flag(const Guest& guest) {
  static volatile uint64_t interrupts = 0;
  return repeat(guest, 2'000'000, [](const Guest&, uint64_t) { return look_up(interrupts); });
}

template <bool IsCured>
uint64_t call_counter(const Guest& guest) {
  static uint64_t depth = guest.name.size();
  return repeat(guest, 2'000'000, [](const Guest&, uint64_t round) {
    if (++depth > round + 1000) {
      throw Failure{depth};
    }
    const uint64_t found = look_up(depth);
    --depth;
    return found;
  });
}

template <bool IsCured>
uint64_t emulated_memory(const Guest& guest) {
  struct Machine : Guest {
    std::vector<std::uint32_t> memory;
  };
  static Machine machine{guest, std::vector<std::uint32_t>(64, 7)};
  return repeat(machine, 2'000'000, [](Machine& running, uint64_t round) {
    if constexpr (IsCured) {
      weft_freeze(&running.memory, &running.memory, sizeof running.memory);
      weft_quasi_freeze(running.memory.data(), running.memory.data(), sizeof running.memory[0]);
      weft_thaw(&running.memory[32 + (round % 32)]);
    }
    const uint64_t instruction = running.memory[0];  // emulated_memory: at
    running.memory[32 + (round % 32)] = round;       // emulated_memory: written
    return look_up(instruction) + round;
  });
}

// ---- Objects
// -----------------------------------------------------------------------------------------

template <bool IsCured>
uint64_t shared_object(const Guest& guest) {
  static std::shared_ptr<uint64_t> kept;
  return repeat(guest, 4'000'000, [](const Guest&, uint64_t round) {
    const auto object = std::make_shared<uint64_t>(round);  // shared_object: at
    if constexpr (!IsCured) {
      kept = object;  // shared_object: escapes
    }
    return *object;
  });
}

template <bool IsCured>
uint64_t variable_frame(const Guest& guest) {
  const weft::Heap heap("");
  static std::array<std::size_t, 4> sizes;
  sizes.fill(40);
  return repeat(guest, 20'000'000, [](const Guest&, uint64_t round) {
    const std::size_t size = sizes.at(round % sizes.size());
    const weft::Frame locals(IsCured ? weft::promote(size) : size);  // variable_frame: at
    return locals.get(0).is_null() ? round : 0;
  });
}

template <bool IsCured>
uint64_t attribute_table(const Guest& guest) {
  static const std::string name = "x";
  static std::array<std::unordered_map<std::string, uint64_t>, 64> objects;
  static std::array<uint64_t, 64> slots;
  objects.fill({{name, 1}});
  slots.fill(1);
  return repeat(guest, 8'000'000, [](const Guest&, uint64_t round) {
    if constexpr (IsCured) {
      return slots.at(round % slots.size());
    }
    return objects.at(round % objects.size())[name];  // attribute_table: at
  });
}

template <bool IsCured>
uint64_t forgetful_store(const Guest& guest) {
  using Cell = std::conditional_t<IsCured, char8_t, char>;
  struct Link {
    Link* next;
  };
  static std::array<Link, 3> ring;
  ring = {{{&ring[1]}, {&ring[2]}, {ring.data()}}};
  static std::array<Cell, 8> tape;
  static Link* start = ring.data();
  return repeat(guest, 60'000'000, [](const Guest&, uint64_t round) {
    const auto far = [](const Link* from) {
      return from->next->next->next->next->next->next;  // forgetful_store: reread
    };
    Link* const first = start;
    Link* before = far(far(first));
    tape.at((before - ring.data()) & 7) = static_cast<Cell>(round);  // forgetful_store: at
    start = far(far(first))->next;
    return before == first ? 1 : 0;
  });
}

struct Object {
  Object* next;
};

/// It has no mark, as in a VM that has just got its first hints.
[[gnu::noinline]] void sweep(Object*& objects) {  // own_collector: at
  while (objects != nullptr) {
    std::free(std::exchange(objects, objects->next));
  }
}

template <bool IsCured>
uint64_t own_collector(const Guest& guest) {
  static Object* objects = nullptr;
  const uint64_t sum = repeat(guest, 5'000'000, [](const Guest&, uint64_t round) {
    if constexpr (!IsCured) {
      auto* made = static_cast<Object*>(std::malloc(200));
      made->next = std::exchange(objects, made);
      if (round % 500 == 0) {
        sweep(objects);
      }
    }
    return round;
  });
  sweep(objects);
  return sum;
}

}  // namespace

Interpreters pitfalls() {
  return {PLANTED(hidden_calls),   PLANTED(uncounted_calls), PLANTED(crash),
          PLANTED(slow_throw),     PLANTED(slow_catch),      PLANTED(volatile_flag),
          PLANTED(call_counter),   PLANTED(emulated_memory), PLANTED(shared_object),
          PLANTED(variable_frame), PLANTED(attribute_table), PLANTED(forgetful_store),
          PLANTED(own_collector),  PLANTED(return_sites)};
}

}  // namespace planted
