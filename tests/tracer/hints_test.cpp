// What each hint removes from a trace.
#include "elsewhere.hpp"
#include "repeat.hpp"

namespace tests {
namespace {

struct Machine {
  int64_t plain = 6;
  int calls = 0;
  weft::Immutable<int64_t> fixed = 7;
  weft::QuasiImmutable<int64_t> steady = 8;
  weft::ImmutableArray<int64_t> table = {10, 20, 30};
};

TEST_CASE("promote makes a constant, behind one guard") {
  const Observed observed = check_on<Machine>([](Machine& machine, int64_t /*round*/) {
    return triple(weft::promote(machine.plain)) / machine.plain;
  });
  CHECK(observed.result == 3 * rounds);
  CHECK(observed.trace() == bare_loop_and({{"load", 1}, {"guard", 1}}));
}

TEST_CASE("promote takes floats and narrow integers") {
  check_rounds([](int64_t round) {
    const double half = weft::promote(round % 2 == 0 ? 0.0 : -0.0);
    return weft::promote(static_cast<std::int8_t>(-(round % 3))) + (1 / half > 0 ? 10 : 20);
  });
}

TEST_CASE("a promote of a value that always changes makes few bridges") {
  const Observed observed =
      check_rounds([](int64_t round) { return triple(weft::promote(round % 97)); });
  CHECK(observed.statistics.bridges <= 8);
  CHECK(observed.statistics.exits < rounds / 4);
}

TEST_CASE("a trace tests its depth once, unless it is too deep") {
  const auto guards_with = [](std::size_t limit, int64_t sum) {
    const Observed observed = check_rounds([limit](int64_t round) {
      const auto depth = static_cast<std::size_t>(round);
      return (weft::is_too_deep(depth + 1, limit) ? 1 : 0) +
             (weft::is_too_deep(depth + 2, limit) ? 1 : 0);
    });
    CHECK(observed.result == sum);
    return observed.trace().at("guard");
  };
  CHECK(guards_with(1000, 0) == 2);  // With the loop's own.
  CHECK(guards_with(1, 2 * rounds) == 3);
}

TEST_CASE("immutable fields and elements fold with no guard") {
  const Observed observed = check_on<Machine>([](Machine& machine, int64_t /*round*/) {
    return machine.fixed + machine.steady + machine.table[machine.table.size() - 1];
  });
  CHECK(observed.result == 45 * rounds);
  CHECK(observed.trace() == bare_loop_and());
}

TEST_CASE("an element at a varying index is loaded") {
  const Observed observed =
      check_on<Machine>([](Machine& machine, int64_t round) { return machine.table[round & 1]; });
  CHECK(observed.trace().at("load") == 1);
}

WEFT_DONT_LOOK_INSIDE void change_at(Machine& machine, bool now) {
  if (now) {
    machine.steady.set(machine.steady + 100);
  }
}

TEST_CASE("a write invalidates code that is running, and dead code is freed") {
  const Observed observed = check_on<Machine>([](Machine& machine, int64_t round) {
    change_at(machine, round == 200);
    return machine.steady.get();
  });
  CHECK(observed.result == (8 * rounds) + (100 * 300));
  CHECK(observed.trace() == bare_loop_and({{"eq", 1}, {"call", 1}, {"guard_valid", 1}}));
  CHECK(observed.statistics.traces == 2);
  CHECK(observed.statistics.freed_units == 2);
}

TEST_CASE("a quasi-immutable that keeps changing becomes an ordinary field") {
  const Observed observed = check_on<Machine>([](Machine& machine, int64_t round) {
    machine.steady.set(machine.steady + round);
    return machine.steady.get();
  });
  CHECK(observed.statistics.aborts.at("invalidated") == 2);
  CHECK(observed.trace().at("load") == 1);
}

WEFT_DONT_LOOK_INSIDE void set_steady(Machine& machine, int64_t value) {
  machine.steady.set(value);
}

TEST_CASE("so does one that each round writes before it reads, which a recording survives") {
  const Observed observed = check_on<Machine>([](Machine& machine, int64_t round) {
    set_steady(machine, round);
    return machine.steady.get();
  });
  CHECK(observed.result == rounds * (rounds - 1) / 2);
  CHECK(observed.statistics.invalidations == 2);
}

TEST_CASE("a new object at the address of a dead one gets new code") {
  const Observed observed = check_modes([] {
    int64_t total = 0;
    for (int64_t life = 1; life <= 3; ++life) {
      Machine machine{.fixed = life};
      total +=
          repeat_on(&machine, [](Machine& each, int64_t /*round*/) { return each.fixed.get(); });
    }
    return total;
  });
  CHECK(observed.result == 6 * rounds);
  CHECK(observed.statistics.invalidations == 3);
}

TEST_CASE("an elidable call folds on constants, and is otherwise made once") {
  const Observed observed = check_on<Machine>([](Machine& machine, int64_t round) {
    const int64_t first = triangle(round & 7);
    bump_int(machine.calls);
    return triangle(machine.fixed) + (first * triangle(weft::is_constant(round) ? 0 : round & 7));
  });
  CHECK(observed.trace().at("call") == 2);
}

int64_t sum_below(int64_t limit, int64_t step) {
  int64_t sum = 0;
  for (int64_t each = 0; each < limit; ++each) {
    sum = triple(sum) + step;
  }
  return sum;
}

WEFT_UNROLL_SAFE int64_t unrolled_sum_below(int64_t limit, int64_t step) {
  int64_t sum = 0;
  for (int64_t each = 0; each < limit; ++each) {
    sum = triple(sum) + step;
  }
  return sum;
}

TEST_CASE("a function with a loop stays a call unless it is unroll-safe") {
  const Observed called = check_on<Machine>(
      [](Machine& machine, int64_t round) { return sum_below(machine.fixed, round); });
  const Observed unrolled = check_on<Machine>(
      [](Machine& machine, int64_t round) { return unrolled_sum_below(machine.fixed, round); });
  CHECK(called.trace() == bare_loop_and({{"call", 1}}));
  CHECK(unrolled.trace() == bare_loop_and({{"mul", 6}, {"add", 6}}));
  CHECK(called.result == unrolled.result);
}

int64_t operate(int64_t operation, int64_t limit, int64_t step) {
  switch (operation) {
    case 0: return limit + step;
    case 1: return limit ^ step;
    case 2: return -step;
    case 3: {
      int64_t sum = 0;
      int64_t last = 0;
      for (int64_t each = 0; each < limit; ++each) {
        last = std::exchange(sum, triple(sum) + step);
      }
      return sum - last;
    }
    default: return 0;
  }
}

TEST_CASE("a loop in one case is a call, and the rest of its function is traced") {
  const Observed beside = check_on<Machine>(
      [](Machine& machine, int64_t round) { return operate(1, machine.fixed, round); });
  CHECK(beside.trace() == bare_loop_and({{"xor", 1}}));

  const Observed reached = check_on<Machine>(
      [](Machine& machine, int64_t round) { return operate(3, machine.fixed, round); });
  CHECK(reached.trace().at("call") == 1);

  const Observed unrolled = check_on<Machine>([](Machine& machine, int64_t round) {
    return weft::look_inside_iff(true, operate, 3, machine.fixed.get(), round);
  });
  CHECK_FALSE(unrolled.trace().contains("call"));
  CHECK(unrolled.result == reached.result);
}

TEST_CASE("look_inside_iff decides at each call") {
  const Observed observed = check_on<Machine>([](Machine& machine, int64_t round) {
    const auto sum = [&](int64_t limit) {
      return weft::look_inside_iff(weft::is_constant(limit), sum_below, limit, round);
    };
    return sum(machine.fixed) + sum(machine.plain);
  });
  CHECK(observed.trace().at("mul") == 6);
  CHECK(observed.trace().at("call") == 1);
}

TEST_CASE("conditional_call needs no bridge") {
  const Observed observed = check_on<Machine>([](Machine& machine, int64_t round) {
    weft::conditional_call(round % 4 == 0, [](Machine* each) { ++each->plain; }, &machine);
    return machine.plain;
  });
  CHECK(observed.result == (7 * rounds) + (4 * 124 * 125 / 2));
  CHECK(observed.statistics.bridges == 0);
}

/// As in docs/hints.md, "Code that the guest can write".
struct WritableCode {
  [[nodiscard]] std::uint32_t fetch(std::size_t pc) const {
    weft_quasi_freeze(&words[pc], &words[pc], sizeof words[pc]);
    return words[pc];
  }
  void store(std::size_t index, std::uint32_t word) {
    weft_thaw(&words[index]);
    words[index] = word;
  }
  std::array<std::uint32_t, 8> words{};
};

TEST_CASE("a fetch from writable code folds, and only a store to that word ends the trace") {
  const Observed observed = check_on<WritableCode>([](WritableCode& memory, int64_t round) {
    memory.store(round == 400 ? 0 : 1 + (round % 7), round);
    return int64_t{memory.fetch(0)};
  });
  CHECK(observed.result == 400 * (rounds - 400));
  CHECK_FALSE(observed.trace().contains("load"));
  CHECK(observed.statistics.invalidations == 1);
}

TEST_CASE("an assumed fact removes a guard") {
  const Observed observed = check_on<Machine>([](Machine& machine, int64_t round) {
    weft::assume(machine.plain < 10);
    return machine.plain < 100 ? round : triangle(round);
  });
  CHECK(observed.trace().at("guard") == 1);
}

TEST_CASE("we_are_jitted is true only in a trace") {
  const auto program = [] {
    char nothing = 0;
    return repeat_on(&nothing,
                     [](char& /*unused*/, int64_t /*round*/) { return weft::we_are_jitted(); });
  };
  CHECK(observe(program, "off").result == 0);
  CHECK(observe(program).result > rounds - 5);
}

TEST_CASE("assert_constant abandons the trace, names its line, and backs off") {
  int line = 0;
  const Observed observed = observe([&] {
    return repeat_on(&line, [](int& here, int64_t round) {
      here = __LINE__ + 1;
      weft::assert_constant(round);
      return round;
    });
  });
  CHECK(observed.result == rounds * (rounds - 1) / 2);
  CHECK(observed.statistics.traces == 0);
  CHECK(observed.statistics.aborts.at("not_constant") == 7);
  CHECK(observed.abort_sources.at(0).ends_with("hints_test.cpp:" + std::to_string(line)));
}

}  // namespace
}  // namespace tests
