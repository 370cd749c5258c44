// Handlers that end by calling the next one. Each program runs more of them than its stack could
// hold as ordinary calls.
#include <array>
#include <weft/stack.hpp>

#include "repeat.hpp"

namespace tests {
namespace {

struct Address {
  BOOST_HANA_DEFINE_STRUCT(Address, (const void*, pc));
};
constexpr weft::Driver<Address> threaded_driver{"threaded"};

struct Cell;
using Handler = int64_t (*)(const Cell* pc, int64_t count, int64_t sum);
struct Cell {
  Handler handler;
  const Cell* target = nullptr;
};

// A tail call must stand in the function itself.
#define GO_ON_AT(next, count, sum) [[clang::musttail]] return (next)->handler(next, count, sum)

int64_t op_stop(const Cell* /*pc*/, int64_t /*count*/, int64_t sum) { return sum; }

int64_t op_add(const Cell* pc, int64_t count, int64_t sum) { GO_ON_AT(pc + 1, count, sum + count); }

int64_t op_loop(const Cell* pc, int64_t count, int64_t sum) {
  threaded_driver.jit_merge_point({pc});
  if (count <= 1) {
    GO_ON_AT(pc + 1, count, sum);
  }
  GO_ON_AT(pc->target, count - 1, sum);
}

int64_t op_add_with_merge_point(const Cell* pc, int64_t count, int64_t sum) {
  threaded_driver.jit_merge_point({pc});
  GO_ON_AT(pc + 1, count, sum + (count % 3 == 0 ? count : 1));
}

int64_t op_loop_with_back_edge(const Cell* pc, int64_t count, int64_t sum) {
  if (count <= 1) {
    GO_ON_AT(pc + 1, count, sum);
  }
  threaded_driver.can_enter_jit({pc->target});
  GO_ON_AT(pc->target, count - 1, sum);
}

int64_t op_count_bits(const Cell* pc, int64_t count, int64_t sum) {
  for (int64_t rest = count % 8; rest != 0; rest /= 2) {
    sum += rest % 2;
  }
  GO_ON_AT(pc + 1, count, sum);
}

WEFT_DONT_LOOK_INSIDE int64_t op_untraced(const Cell* pc, int64_t count, int64_t sum) {
  GO_ON_AT(pc + 1, count, sum ^ count);
}

WEFT_DONT_LOOK_INSIDE void fill_scratch(std::array<int64_t, 32>& scratch, int64_t value) {
  scratch.fill(value);
}

/// Its local lives across its merge point.
int64_t op_with_scratch(const Cell* pc, int64_t count, int64_t sum) {
  std::array<int64_t, 32> scratch;
  fill_scratch(scratch, count);
  threaded_driver.jit_merge_point({pc});
  const int64_t read = scratch.at(sum % 32);
  GO_ON_AT(pc + 1, count, sum + read);
}

int64_t op_call(const Cell* pc, int64_t count, int64_t sum) {
  const int64_t result = pc->target->handler(pc->target, 1 + (count % 4), 0);
  GO_ON_AT(pc + 1, count, sum + result);
}

int64_t op_throw_at_last(const Cell* pc, int64_t count, int64_t sum) {
  if (count == 1) {
    throw sum;  // NOLINT(hicpp-exception-baseclass)
  }
  GO_ON_AT(pc + 1, count, sum);
}

#undef GO_ON_AT

// These two leave the tail call to the optimizer, as they must for g++ 12.
int64_t op_add_implicitly(const Cell* pc, int64_t count, int64_t sum) {
  return pc[1].handler(pc + 1, count, sum + count);
}

int64_t op_loop_implicitly(const Cell* pc, int64_t count, int64_t sum) {
  threaded_driver.jit_merge_point({pc});
  if (count <= 1) {
    return pc[1].handler(pc + 1, count, sum);
  }
  return pc->target->handler(pc->target, count - 1, sum);
}

constexpr int64_t laps = 40'000;
constexpr int64_t sum_of_laps = laps * (laps + 1) / 2;

// NOLINTBEGIN(*-avoid-c-arrays): a cell points into its own array.
constexpr Cell subroutine[] = {{op_add}, {op_add}, {op_loop, subroutine}, {op_stop}};

template <Handler First, Handler Second, Handler Last>
struct Loop {
  static constexpr Cell code[4] = {{First, subroutine}, {Second}, {Last, code}, {op_stop}};
};
// NOLINTEND(*-avoid-c-arrays)

Observed check_threaded(const Cell* code) {
  return check_modes([code] {
    int64_t result = 0;
    weft::run_on_large_stack(std::size_t{1} << 20, [&] {
      try {
        result = code->handler(code, laps, 0);
      } catch (const int64_t thrown) {
        result = -thrown;
      }
    });
    return result;
  });
}

TEST_CASE("a chain of tail calls is one loop") {
  const Observed observed = check_threaded(Loop<op_add, op_add, op_loop>::code);
  CHECK(observed.result == 2 * sum_of_laps);
  CHECK(observed.statistics.traces == 1);
  CHECK(observed.trace().count("call") + observed.trace().count("load") == 0);
}

// With a sanitizer, the optimizer makes no such tail call.
TEST_CASE("tail calls need no attribute where the plain build needs none", "[unsanitized]") {
  const Observed observed =
      check_threaded(Loop<op_add_implicitly, op_add_implicitly, op_loop_implicitly>::code);
  CHECK(observed.result == 2 * sum_of_laps);
  CHECK(observed.statistics.traces == 1);
}

TEST_CASE("a chain goes through several portals") {
  check_threaded(Loop<op_add_with_merge_point, op_add_with_merge_point, op_loop>::code);
  check_threaded(Loop<op_add_with_merge_point, op_add, op_loop_with_back_edge>::code);
  check_threaded(Loop<op_with_scratch, op_add_with_merge_point, op_loop>::code);
}

TEST_CASE("a chain goes through handlers that have a loop, or are not traced") {
  check_threaded(Loop<op_count_bits, op_add, op_loop>::code);
  check_threaded(Loop<op_untraced, op_add, op_loop>::code);
  check_threaded(Loop<op_untraced, op_add_with_merge_point, op_loop>::code);
}

TEST_CASE("a handler calls another chain, or throws") {
  CHECK(check_threaded(Loop<op_call, op_add, op_loop>::code).result ==
        sum_of_laps + (laps / 4 * (2 + 6 + 12 + 20)));
  CHECK(check_threaded(Loop<op_add, op_throw_at_last, op_loop>::code).result == -sum_of_laps);
}

// ---- Other signatures --------------------------------------------------------------------------

struct Tally {
  int64_t laps = 0;
  int64_t odd = 0;
  int64_t sum = 0;
};

/// The portal and its handlers have different parameters, so only the optimizer can link them.
template <class Result>
struct Decoder {
  [[gnu::noinline]] static Result dispatch(Tally& tally, int pc) {
    threaded_driver.jit_merge_point({&handlers.at(pc)});
    return handlers.at(pc)(tally, pc, tally.laps % 2);
  }

  WEFT_DONT_LOOK_INSIDE static Result count_odd(Tally& tally, int pc, int64_t operand) {
    tally.odd += operand;
    return dispatch(tally, pc + 1);
  }

  static Result lap(Tally& tally, int /*pc*/, int64_t /*operand*/) {
    tally.sum += ++tally.laps;
    if (tally.laps == laps) {
      return Result{tally.odd != 0};
    }
    return dispatch(tally, 0);
  }

  static constexpr std::array<Result (*)(Tally&, int, int64_t), 2> handlers = {count_odd, lap};
};

// These tail calls are implicit too, and AddressSanitizer cleans the frame up after each call.
TEMPLATE_TEST_CASE("a chain has several signatures, and a narrow result", "[unsanitized]", bool,
                   std::int16_t) {
  const Observed observed = check_modes([] {
    Tally tally;
    weft::run_on_large_stack(std::size_t{1} << 20, [&] { Decoder<TestType>::dispatch(tally, 0); });
    return tally.sum + tally.odd;
  });
  CHECK(observed.result == sum_of_laps + (laps / 2));
}

[[gnu::noinline]] int64_t run_body(int64_t count, int64_t sum) {
  for (int64_t step = 0; step < count; ++step) {
    threaded_driver.jit_merge_point({&subroutine[1]});
    sum += step % 3 == 0 ? step : 1;
  }
  return sum;
}

[[gnu::noinline]] int64_t enter_function(int64_t count, int64_t sum) {
  threaded_driver.jit_merge_point({&subroutine[0]});
  [[clang::musttail]] return run_body(count, sum + 1);
}

TEST_CASE("one portal hands the rest of a guest call to another") {
  check_modes([] {
    int64_t sum = 0;
    for (int64_t call = 0; call < 300; ++call) {
      sum = enter_function(call % 20, sum);
    }
    return sum;
  });
}

Tally add_lap(int64_t lap, int64_t sum);

WEFT_DONT_LOOK_INSIDE Tally next_lap(int64_t lap, int64_t sum) {
  if (lap == laps) {
    return {lap, 0, sum};
  }
  [[clang::musttail]] return add_lap(lap + 1, sum);
}

Tally add_lap(int64_t lap, int64_t sum) {
  threaded_driver.jit_merge_point({nullptr});
  return next_lap(lap, sum + lap);
}

TEST_CASE("a chain has its result in memory") {
  const Observed observed = check_modes([] {
    Tally tally;
    weft::run_on_large_stack(std::size_t{1} << 20, [&] { tally = add_lap(1, 0); });
    return tally.sum;
  });
  CHECK(observed.result == sum_of_laps);
}

}  // namespace
}  // namespace tests
