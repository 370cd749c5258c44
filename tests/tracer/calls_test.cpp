// Calls, their effects, locals whose address is taken, and exceptions.
#include <array>
#include <cstring>
#include <functional>
#include <memory>
#include <stdexcept>

#include "elsewhere.hpp"
#include "repeat.hpp"

namespace tests {
namespace {

TEST_CASE("a function of another file is inlined") {
  const Observed observed = check_rounds([](int64_t round) { return triple(round); });
  CHECK(observed.trace() == bare_loop_and({{"mul", 1}}));
}

int64_t negate(int64_t number) { return -number; }

struct Handlers {
  std::array<int64_t (*)(int64_t), 3> table = {triple, negate, [](int64_t n) { return n * n; }};
  std::function<int64_t(int64_t)> closure = [step = 5](int64_t number) { return number + step; };
};

TEST_CASE("an indirect call is inlined behind a guard on its target") {
  const Observed observed = check_on<Handlers>([](Handlers& handlers, int64_t round) {
    return handlers.table.at(round % 3)(round) + handlers.closure(round);
  });
  CHECK_FALSE(observed.trace().contains("call"));
}

struct Shape {
  Shape() = default;
  Shape(const Shape&) = delete;
  Shape& operator=(const Shape&) = delete;
  virtual ~Shape() = default;
  [[nodiscard]] virtual int64_t corners() const = 0;
  [[nodiscard]] virtual int64_t sides() const { return corners(); }
};

template <int Corners>
struct Polygon : Shape {
  [[nodiscard]] int64_t corners() const override { return Corners; }
};

struct Drawing {
  Polygon<3> triangle;
  Polygon<4> square;
  std::array<const Shape*, 2> shapes = {&triangle, &square};
};

TEST_CASE("one guard on the class serves all virtual calls of an object") {
  const Observed observed = check_on<Drawing>([](Drawing& drawing, int64_t round) {
    const Shape& shape = *drawing.shapes[round & 1];
    return shape.corners() * shape.sides();
  });
  CHECK(observed.result == 25 * rounds / 2);
  CHECK(observed.trace().at("guard") == 2);
  CHECK(observed.trace().at("load") == 2);
}

struct Stage {
  alignas(Shape) std::array<std::byte, sizeof(Polygon<3>)> storage{};
  const Shape* shape = new (storage.data()) Polygon<3>;
};

TEST_CASE("another class at the address of a constant object is noticed") {
  const Observed observed = check_on<Stage>([](Stage& stage, int64_t round) {
    if (round == 400) {
      stage.shape = new (stage.storage.data()) Polygon<5>;
    }
    return weft::promote(stage.shape)->corners();
  });
  CHECK(observed.result == (3 * 400) + (5 * 100));
  CHECK(observed.statistics.invalidations > 0);
}

struct Counters {
  int whole = 0;
  double real = 0;
  int64_t other = 1;
};

TEST_CASE("a residual call spoils only what it may write") {
  const Observed observed = check_on<Counters>([](Counters& counters, int64_t /*round*/) {
    const int64_t before = counters.other + counters.whole;
    bump_int(counters.whole);
    bump_double(counters.real);
    return counters.other * counters.whole * before;
  });
  CHECK(observed.trace().at("call") == 2);
  CHECK(observed.trace().at("load") == 3);
  CHECK_FALSE(observed.trace().contains("guard_valid"));
  CHECK_FALSE(observed.trace().contains("thrown"));
}

struct Record {
  std::array<int64_t, 8> words{};
  std::array<int64_t, 8> spare{1, 2, 3, 4, 5, 6, 7, 8};
};

template <auto Write>
WEFT_DONT_LOOK_INSIDE void call_unseen(Record& record, int64_t round) {
  Write(record, round);
}

/// `Write` is all that a residual call does between a store to a word and a load of it.
template <auto Write>
void check_that_it_spoils() {
  const Observed observed = check_on<Record>([](Record& record, int64_t round) {
    record.words[0] = -round;
    call_unseen<Write>(record, round);
    return record.words[0];
  });
  CHECK(observed.trace().at("call") == 1);
  CHECK(observed.trace().contains("load"));
}

TEST_CASE("a residual call spoils what it writes without a store") {
  check_that_it_spoils<[](Record& record, int64_t /*round*/) { record.words = record.spare; }>();
  check_that_it_spoils<[](Record& record, int64_t round) {
    std::memmove(record.words.data(), &record.spare[round % 2], 8 + (round % 9));
  }>();
  check_that_it_spoils<[](Record& record, int64_t round) {
    std::memset(record.words.data(), 1, 8 + (round % 9));
  }>();
  check_that_it_spoils<[](Record& record, int64_t round) {
    std::strncpy(reinterpret_cast<char*>(record.words.data()), "text", 8 + (round % 9));
  }>();
  check_that_it_spoils<[](Record& record, int64_t round) {
    __atomic_fetch_add(record.words.data(), 3 * round, __ATOMIC_RELAXED);
  }>();
}

[[gnu::noinline]] void add_to(int64_t* total, int64_t amount) { *total += amount; }

TEST_CASE("a local whose address is taken stays in registers") {
  const Observed observed = check_rounds([](int64_t round) {
    int64_t total = round;
    add_to(&total, 2);
    return total - 2;
  });
  CHECK(observed.trace() == bare_loop_and());
}

TEST_CASE("a local becomes real where it escapes, and an exit rebuilds it") {
  const Observed observed = check_rounds([](int64_t round) {
    std::array<int, 2> pair = {static_cast<int>(round), 1};
    if (round % 50 == 49) {
      bump_int(pair[1]);
    }
    return pair[0] * pair[1];
  });
  CHECK_FALSE(observed.trace().contains("local"));
  CHECK(observed.trace(1).at("local") == 1);
}

TEST_CASE("a portal's own local stays in registers although a slow path takes its address") {
  const Observed observed = check_modes([] {
    std::vector<int64_t> stack;
    stack.reserve(8);
    int64_t accumulator = 1;
    for (int64_t round = 0; round != rounds; ++round) {
      repeat_driver.jit_merge_point({nullptr});
      accumulator += round;
      stack.push_back(accumulator);
    }
    return stack[rounds / 2] + stack.back();
  });
  CHECK_FALSE(observed.trace().contains("load"));
  CHECK(observed.trace().at("store") == 1);
}

TEST_CASE("a portal's large local is shared by native and compiled code") {
  check_modes([] {
    std::array<int64_t, 40> registers{};
    long double wide = 1;
    for (int64_t round = 0; round != rounds; ++round) {
      repeat_driver.jit_merge_point({nullptr});
      registers[round % 40] += registers[(round * 7) % 40] + round;
      wide += 0.5L;
    }
    return registers[3] + registers[39] + static_cast<int64_t>(wide);
  });
}

/// Appends its digit to a number when it dies, so the number tells the order.
class Witness {
 public:
  Witness(int64_t& record, int digit) : record_(record), digit_(digit) {}
  Witness(const Witness&) = delete;
  Witness& operator=(const Witness&) = delete;
  ~Witness() { record_ = (record_ * 10) + digit_ + (5 * std::uncaught_exceptions()); }

 private:
  int64_t& record_;
  int digit_;
};

[[gnu::noinline]] void risk(int64_t& record, int64_t round) {
  const Witness inner(record, 1);
  throw_if(round % 5 == 0, round);
}

TEST_CASE("an exception runs the destructors of inlined frames, and is caught in the trace") {
  const Observed observed = check_rounds([](int64_t round) {
    int64_t record = 0;
    try {
      const Witness outer(record, 2);
      risk(record, round);
    } catch (const int64_t thrown) {
      record += thrown == round ? 1000 : 0;
    }
    return record;
  });
  CHECK(observed.result == (12 * 400) + (1067 * 100));
}

struct Tagged {
  int64_t tag = 40;
};

struct Mixed : std::runtime_error, Tagged {
  Mixed() : runtime_error("mixed") {}
};

[[gnu::noinline]] int64_t throw_one(int64_t round) {
  switch (round % 5) {
    case 0: throw Mixed();
    case 1: throw std::out_of_range("far");
    case 2: throw 2.5;
    case 3: return std::vector<int64_t>(1).at(round);
    default: return 7;
  }
}

TEST_CASE("handlers are chosen by type, and may throw again") {
  const Observed observed = check_rounds([](int64_t round) -> int64_t {
    try {
      try {
        return throw_one(round);
      } catch (const Tagged& second_base) {
        return second_base.tag;
      } catch (const std::logic_error&) {
        throw;
      }
    } catch (const std::exception&) {
      return 300;
    } catch (...) {
      return 5000;
    }
  });
  CHECK(observed.result == (40 + 300 + 5000 + 300 + 7) * rounds / 5);
  CHECK(std::uncaught_exceptions() == 0);
  CHECK_FALSE(std::current_exception());
}

int64_t run_until_thrown(int64_t& record, int64_t limit) {
  const Witness own(record, 3);
  for (int64_t round = 0;; ++round) {
    repeat_driver.jit_merge_point({nullptr});
    throw_if(round == limit, round);
  }
}

TEST_CASE("an exception leaves compiled code and its portal") {
  const Observed observed = check_modes([] {
    int64_t total = 0;
    for (int64_t limit = 100; limit < 110; ++limit) {
      int64_t record = 0;
      try {
        run_until_thrown(record, limit);
      } catch (const int64_t thrown) {
        total += thrown + record;
      }
    }
    return total;
  });
  CHECK(observed.result == 1045 + (10 * 8));
}

}  // namespace
}  // namespace tests
