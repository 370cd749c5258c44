// Dispatch loops of several styles, recursive portals, and the limits of traces.
#include <array>
#include <thread>

#include "elsewhere.hpp"
#include "repeat.hpp"

namespace tests {
namespace {

enum class Op : std::uint8_t { Add, Double, SkipIfOdd, Count, Loop, Halt };
using Code = weft::ImmutableArray<Op>;

struct Position {
  BOOST_HANA_DEFINE_STRUCT(Position, (const Code*, code), (int, pc));
};

constexpr weft::Driver<Position> driver{
    "bytecode", {.location = [](const Position& at) { return "pc " + std::to_string(at.pc); }}};

struct Registers {
  int pc = 0;
  uint64_t value = 1;
  int64_t left = rounds;
};

void jump_back(const Code& code, Registers& registers) {
  registers.pc = 0;
  driver.can_enter_jit({&code, registers.pc});
}

/// Its registers are in memory, and its back edge is in a helper.
int64_t run_switch(const Code& code, Registers& registers) {
  while (true) {
    driver.jit_merge_point({&code, registers.pc});
    switch (code[registers.pc++]) {
      case Op::Add: registers.value += registers.left; break;
      case Op::Double: registers.value = (registers.value * 2) ^ (registers.value >> 7); break;
      case Op::SkipIfOdd: registers.pc += static_cast<int>(registers.value >> 3 & 1); break;
      case Op::Count: --registers.left; break;
      case Op::Loop:
        if (registers.left > 0) {
          jump_back(code, registers);
        }
        break;
      case Op::Halt: return static_cast<int64_t>(registers.value);
    }
  }
}

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wpedantic"
/// It has no can_enter_jit.
int64_t run_threaded(const Code& code) {
  static constexpr std::array handlers = {&&add, &&twice, &&skip, &&count, &&loop, &&halt};
  Registers registers;
next:
  driver.jit_merge_point({&code, registers.pc});
  goto* handlers[static_cast<int>(code[registers.pc++])];
add:
  registers.value += registers.left;
  goto next;
twice:
  registers.value = (registers.value * 2) ^ (registers.value >> 7);
  goto next;
skip:
  registers.pc += static_cast<int>(registers.value >> 3 & 1);
  goto next;
count:
  --registers.left;
  goto next;
loop:
  registers.pc = registers.left > 0 ? 0 : registers.pc;
  goto next;
halt:
  return static_cast<int64_t>(registers.value);
}
#pragma GCC diagnostic pop

Observed check_switch(const Code& code) {
  return check_modes([&] {
    Registers registers;
    return run_switch(code, registers);
  });
}

TEST_CASE("dispatch folds away, also where a green lives in memory") {
  const Observed observed = check_switch({Op::Add, Op::Count, Op::Loop, Op::Halt});
  CHECK(observed.result == 1 + (rounds * (rounds + 1) / 2));
  CHECK(observed.guests.at(0) == "pc 0");
  CHECK(observed.trace().at("guard") == 1);
}

TEST_CASE("a computed goto, with a green that is chosen without a branch") {
  const Code code{Op::Add, Op::SkipIfOdd, Op::Double, Op::Count, Op::Loop, Op::Halt};
  const Observed observed = check_modes([&] { return run_threaded(code); });
  CHECK(observed.result == check_switch(code).result);
  CHECK(observed.statistics.exits < 20);
}

TEST_CASE("paths join again, so n conditions do not make 2^n bridges") {
  std::vector<Op> ops;
  for (int condition = 0; condition < 12; ++condition) {
    ops.insert(ops.end(), {Op::SkipIfOdd, Op::Add, Op::Double});
  }
  ops.insert(ops.end(), {Op::Count, Op::Loop, Op::Halt});
  const Observed observed = check_switch(ops);
  CHECK(observed.statistics.traces + observed.statistics.bridges < 60);
  CHECK(observed.statistics.exits < 150);
}

TEST_CASE("an over-long loop is split, and still runs compiled") {
  std::vector<Op> ops(300, Op::Double);
  ops.insert(ops.end(), {Op::Count, Op::Loop, Op::Halt});
  const Code code = ops;
  const auto program = [&] {
    Registers registers;
    return run_switch(code, registers);
  };
  const Observed observed = observe(program, "trace_limit=500");
  CHECK(observed.result == observe(program, "off").result);
  CHECK(observed.statistics.traces > 3);
  CHECK(observed.statistics.entries < 20);
}

TEST_CASE("no trace is recorded after the last one that the user allows") {
  const Code code{Op::Add, Op::SkipIfOdd, Op::Double, Op::Count, Op::Loop, Op::Halt};
  const auto program = [&] { return run_threaded(code); };
  const Observed all = observe(program);
  REQUIRE(all.traces.size() > 1);
  const Observed first = observe(program, "last_trace=1");
  CHECK(first.traces.size() == 1);
  CHECK(first.result == all.result);
}

struct Callee {
  BOOST_HANA_DEFINE_STRUCT(Callee, (bool, is_opaque));
};

constexpr weft::Driver<Callee> call_driver{
    "calls", {.never_inline = [](const Callee& callee) { return callee.is_opaque; }}};

int64_t fibonacci(int64_t n, int64_t poison = -1) {
  call_driver.jit_merge_point({false});
  throw_if(n == poison, n);
  return n < 2 ? n : fibonacci(n - 1, poison) + fibonacci(n - 2, poison);
}

TEST_CASE("recursion gets an entry trace, which calls itself") {
  const Observed observed = check_modes([] { return fibonacci(16); });
  CHECK(observed.result == 987);
  CHECK(observed.guests.at(0) == "is_opaque=0");
  CHECK(observed.statistics.exits < 60);
  CHECK(observed.statistics.tier2_units > 0);
}

TEST_CASE("an exception passes through recursive compiled calls") {
  const Observed observed = check_rounds([](int64_t round) {
    try {
      return fibonacci(7, round % 11);
    } catch (const int64_t thrown) {
      return 100 * thrown;
    }
  });
  CHECK(observed.result == (45 * (2800 + (3 * 13))) + 1000);
}

struct Both {
  double half;
  int64_t twice;
};

Both guest_function(bool is_opaque, int64_t a, int64_t b, double c, int64_t d, int64_t e,
                    int64_t f) {
  call_driver.jit_merge_point({is_opaque});
  return {c / 2, (2 * a) + (b * d) - (e * f)};
}

TEST_CASE("a guest function is inlined, unless its driver says never") {
  const auto calls_in_loop = [](bool is_opaque) {
    const Observed observed = check_rounds([=](int64_t round) {
      const Both both = guest_function(is_opaque, round, 2, 5.0, round, 3, round % 2);
      return both.twice + static_cast<int64_t>(2 * both.half);
    });
    CHECK(observed.result == (2 * rounds * (rounds - 1)) - (3 * rounds / 2) + (5 * rounds));
    int calls = 0;
    for (std::size_t number = 0; number < observed.traces.size(); ++number) {
      calls += observed.trace(number)["call_portal"];
    }
    return calls;
  };
  CHECK(calls_in_loop(false) == 0);
  CHECK(calls_in_loop(true) == 1);
}

TEST_CASE("a callee's loop has code of its own") {
  const Observed observed = check_rounds([](int64_t round) {
    return repeat_on(&rounds,
                     [round](const int64_t& /*unused*/, int64_t inner) { return inner ^ round; });
  });
  CHECK(observed.statistics.traces == 2);
  CHECK(observed.statistics.exits < 10);
}

TEST_CASE("a trace may end at another merge point of its portal") {
  const Observed observed = check_modes([] {
    int64_t total = 0;
    for (int64_t outer = 0; outer < 60; ++outer) {
      call_driver.jit_merge_point({false});
      const std::string name(outer, 'x');
      for (double inner = 0; inner < static_cast<double>(outer % 9); inner += 0.5) {
        repeat_driver.jit_merge_point({nullptr});
        total += static_cast<int64_t>(inner) + std::ssize(name);
      }
    }
    return total;
  });
  CHECK(observed.statistics.traces >= 2);
}

constexpr weft::Driver<Subject> patient_driver{"patient", {.defaults = "threshold=100000"}};

void idle() {
  for (int round = 0; round < 5000; ++round) {
    patient_driver.jit_merge_point({nullptr});
  }
}

TEST_CASE("a driver's defaults hold unless the user says otherwise") {
  const auto traces_with = [](const char* options) {
    const weft::Runtime runtime(options);
    idle();
    return runtime.statistics().traces;
  };
  CHECK(traces_with("on,sync") == 0);
  CHECK(traces_with("on,sync,threshold=10") == 1);
}

constexpr weft::Driver<Subject> modest_driver{
    "modest", {.defaults = "threshold=100,function_threshold=100,bridge_threshold=750"}};

int64_t count_multiples(int64_t of, int64_t end) {
  int64_t count = 0;
  for (int64_t round = 1; round <= end; ++round) {
    modest_driver.jit_merge_point({nullptr});
    if (round % of == 0) {
      count += triple(round) / round;
    }
  }
  return count;
}

TEST_CASE("a guard gets a tracelet, and at its driver's threshold a bridge") {
  const auto bridges_after = [](int64_t failures) {
    const weft::Runtime runtime("on,sync,budget=100,tier=1");
    CHECK(count_multiples(7, 7 * failures) == 3 * failures);
    CHECK(runtime.statistics().tracelets == 1);
    CHECK(runtime.statistics().exits < 100);
    return runtime.statistics().bridges;
  };
  CHECK(bridges_after(1000) == 1);
  CHECK(bridges_after(600) == 0);
}

constexpr weft::Driver<Position> wide_driver{"wide", {.defaults = "function_threshold=2000"}};

[[gnu::noinline]] int visit(int location) {
  wide_driver.jit_merge_point({nullptr, location});
  return location % 2;
}

TEST_CASE("a location that is one of very many stays interpreted") {
  const auto traces_with = [](const char* options, int locations) {
    const weft::Runtime runtime(options);
    int odd = 0;
    for (int call = 0; call < 3000 * locations; ++call) {
      odd += visit(call % locations);
    }
    CHECK(odd == 1500 * locations);
    return runtime.statistics().traces;
  };
  CHECK(traces_with("on,sync,budget=100,tier=1", 100) == 100);
  CHECK(traces_with("on,sync,budget=100,tier=1", 4000) < 200);
}

TEST_CASE("each thread has its own runtime, with its own options and statistics") {
  const std::array options = {"off", "on,sync,budget=100,function_threshold=5,tier=1",
                              "on,sync,budget=100,function_threshold=5,tier2_threshold=16",
                              "on,budget=100,function_threshold=5,tier2_threshold=16"};
  std::array<weft::Statistics, options.size()> statistics;
  std::array<int64_t, options.size()> results{};
  {
    std::vector<std::jthread> threads;
    threads.reserve(options.size());
    for (std::size_t index = 0; index < options.size(); ++index) {
      threads.emplace_back([&, index] {
        const weft::Runtime runtime(options.at(index));
        results.at(index) = fibonacci(22) + count_multiples(3, 3000);
        statistics.at(index) = runtime.statistics();
      });
    }
  }
  CHECK(std::ranges::count(results, 17711 + 3000) == options.size());
  CHECK(statistics[0].traces == 0);
  CHECK(statistics[1].traces >= 2);
  CHECK(statistics[1].tier2_units == 0);
  CHECK(statistics[2].tier2_units > 0);
}

TEST_CASE("a runtime may end while it compiles, again and again") {
  for (int count = 0; count < 20; ++count) {
    const weft::Runtime runtime(
        "on,budget=100,function_threshold=2,bridge_threshold=1,tier2_threshold=2");
    CHECK(fibonacci(10 + (count % 2)) == (count % 2 == 0 ? 55 : 89));
    CHECK(runtime.statistics().traces > 0);
  }
}

TEST_CASE("a thread without a Runtime gets one, and may end while it compiles") {
  std::array<int64_t, 3> results{};
  {
    std::vector<std::jthread> threads;
    threads.reserve(results.size());
    for (int64_t& result : results) {
      threads.emplace_back([&result] { result = fibonacci(24); });
    }
  }
  CHECK(results == std::array<int64_t, 3>{46368, 46368, 46368});
}

}  // namespace
}  // namespace tests
