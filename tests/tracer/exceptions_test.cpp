// A throw that is caught in translated code: what a trace leaves of it, and that the C++ library
// finds its own records as it would have left them.
#include <exception>
#include <utility>

#include "repeat.hpp"

namespace tests {
namespace {

struct Signal {
  int64_t number;
};

struct Padding {
  int64_t unused = 0;
};

struct Alarm : Padding, Signal {};
struct SharedAlarm : Padding, virtual Signal {};

[[noreturn, gnu::noinline]] void signal(int64_t number) { throw Signal{number}; }
[[noreturn, gnu::noinline]] void signal_twice(int64_t number) { signal(2 * number); }

constexpr int64_t sum_of_rounds = rounds * (rounds - 1) / 2;

TEST_CASE("a throw that is caught in the trace leaves no call and no store") {
  const Observed observed = check_rounds([](int64_t round) {
    try {
      signal_twice(round);
    } catch (const std::exception&) {
      return int64_t{-1};
    } catch (const Signal& caught) {
      return caught.number;
    }
  });
  CHECK(observed.result == 2 * sum_of_rounds);
  CHECK_FALSE(observed.trace().contains("call"));
  CHECK_FALSE(observed.trace().contains("store"));
}

TEST_CASE("so does one that is thrown again, and caught by a base and by value") {
  const Observed observed = check_rounds([](int64_t round) {
    try {
      try {
        throw Alarm{{}, {round}};
      } catch (...) {
        throw;
      }
    } catch (const Signal caught) {  // NOLINT(misc-throw-by-value-catch-by-reference)
      return caught.number;
    }
  });
  CHECK(observed.result == sum_of_rounds);
  CHECK_FALSE(observed.trace().contains("call"));
}

TEST_CASE("the library finds a virtual base, and converts a pointer") {
  const Observed observed = check_on<Alarm>([](Alarm& alarm, int64_t round) {
    alarm.number = round;
    try {
      if (round % 2 == 0) {
        throw &alarm;  // NOLINT(misc-throw-by-value-catch-by-reference)
      }
      SharedAlarm shared{};
      shared.number = round;
      throw SharedAlarm(shared);
    } catch (const Signal* caught) {  // NOLINT(misc-throw-by-value-catch-by-reference)
      return caught->number;
    } catch (const Signal& caught) {
      return caught.number;
    }
  });
  CHECK(observed.result == sum_of_rounds);
}

/// Counts how many of its kind there are.
struct Counted {
  explicit Counted(int64_t& all) : alive(all) { ++alive; }
  Counted(const Counted& other) : Counted(other.alive) {}
  Counted& operator=(const Counted&) = delete;
  ~Counted() { --alive; }

  int64_t& alive;
};

TEST_CASE("an exception is destroyed once, also if a guard fails in its handler") {
  const Observed observed = check_on<int64_t>([](int64_t& alive, int64_t round) {
    int64_t seen = 100 * alive;
    try {
      throw Counted(alive);
    } catch (const Counted& caught) {
      seen += caught.alive;
      if (scramble(round) % 3 == 0) {
        try {
          throw;
        } catch (const Counted& again) {
          seen *= again.alive;
        }
      }
    }
    return seen;
  });
  CHECK(observed.result == rounds);
}

WEFT_DONT_LOOK_INSIDE int64_t number_of_current() {
  try {
    throw;
  } catch (const Signal& current) {
    return current.number;
  }
}

WEFT_DONT_LOOK_INSIDE void throw_again() { throw; }

TEST_CASE("a call sees the exceptions that the trace is throwing and handling") {
  struct Watcher {
    ~Watcher() { in_flight += std::uncaught_exceptions(); }
    int64_t& in_flight;
  };
  const Observed observed = check_rounds([](int64_t round) {
    int64_t seen = 0;
    try {
      try {
        const Watcher watcher{seen};
        signal(round);
      } catch (const Signal&) {
        try {
          signal(1000);
        } catch (const Signal&) {
          seen += number_of_current();
        }
        seen += number_of_current() + std::uncaught_exceptions();
        throw_again();
      }
    } catch (const Signal& caught) {
      seen += caught.number;
    }
    return seen + (std::current_exception() ? 1'000'000 : 0);
  });
  CHECK(observed.result == (1001 * rounds) + (2 * sum_of_rounds));
}

TEST_CASE("an exception_ptr keeps an exception past its handler") {
  struct Keeper {
    int64_t alive = 0;
    std::exception_ptr kept;
  };
  const Observed observed = check_on<Keeper>([](Keeper& keeper, int64_t round) {
    try {
      if (round % 2 == 0) {
        throw Counted(keeper.alive);
      }
      std::rethrow_exception(std::exchange(keeper.kept, nullptr));
    } catch (const Counted&) {
      keeper.kept = round % 2 == 0 ? std::current_exception() : nullptr;
    }
    return keeper.alive;
  });
  CHECK(observed.result == rounds / 2);
}

TEST_CASE("an exception whose constructor throws is freed, and the other is caught") {
  struct Unmakeable {
    explicit Unmakeable(int64_t number) { signal(number); }
  };
  const Observed observed = check_rounds([](int64_t round) {
    try {
      throw Unmakeable(round);
    } catch (const Signal& caught) {
      return caught.number;
    }
  });
  CHECK(observed.result == sum_of_rounds);
}

int64_t loop_within_handler(int64_t start) {
  int64_t sum = 0;
  bool has_thrown = false;
  for (int64_t round = 0;; ++round) {
    repeat_driver.jit_merge_point({nullptr});
    if (round == 2 * start) {
      return sum + (has_thrown ? 1 : 0);
    }
    try {
      signal(round);
    } catch (const Signal& caught) {
      has_thrown = true;
      sum += caught.number;
    }
    sum += number_of_current();
  }
}

TEST_CASE("a trace puts back the exception whose handler has called its portal") {
  const Observed observed = check_modes([] {
    try {
      signal(1000);
    } catch (const Signal&) {
      return loop_within_handler(rounds / 2);
    }
  });
  CHECK(observed.result == sum_of_rounds + (1000 * rounds) + 1);
}

}  // namespace
}  // namespace tests
