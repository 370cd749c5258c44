// Past each of the JIT's own limits, the guest runs on and gets its result.
#include <array>
#include <string>
#include <weft/stack.hpp>

#include "loops.hpp"
#include "support/catch.hpp"

namespace faults {
namespace {

const std::string eager =
    "sync,verify,budget=100,threshold=3,function_threshold=3,bridge_threshold=2,";

WEFT_UNROLL_SAFE int64_t add_in_many_steps(int64_t round) {
  volatile int64_t sum = 0;
  for (int step = 0; step < 500; ++step) {
    sum = sum + round;
  }
  return sum;
}

TEST_CASE("an instruction that is longer than any trace", "[limits]") {
  const weft::Runtime runtime(eager + "trace_limit=50");
  CHECK(loop(0, rounds, [](int64_t round) { return add_in_many_steps(round); }) ==
        500 * sum_of_rounds);
  CHECK(runtime.statistics().bridges > 10);  // Its pieces.
}

TEST_CASE("a full code cache evicts old traces, and takes new ones", "[limits]") {
  const weft::Runtime runtime(eager + "cache_limit=100");
  for (int64_t number = 0; number < 100; ++number) {
    CHECK(count(number) == sum_of_rounds);
  }
  const weft::Statistics when_full = runtime.statistics();
  CHECK(when_full.traces == 100);
  CHECK(when_full.evictions > 50);
  CHECK(when_full.freed_units > 50);

  CHECK(count(99) == sum_of_rounds);
  CHECK(runtime.statistics().traces == 100);
  CHECK(count(0) == sum_of_rounds);
  CHECK(runtime.statistics().traces == 101);
}

TEST_CASE("invalidated code makes room in the cache", "[limits]") {
  const weft::Runtime runtime(eager + "cache_limit=100");
  for (int64_t number = 0; number < 100; ++number) {
    static weft::Immutable<int64_t> step;
    step = number;
    CHECK(loop(number, rounds, [](int64_t) { return step.get(); }) == number * rounds);
  }
  CHECK(runtime.statistics().traces >= 100);
  CHECK(runtime.statistics().evictions == 0);
}

TEST_CASE("past the limit on locations, old code runs and new loops are traced", "[limits]") {
  const weft::Runtime runtime(eager + "tune=location_limit:1000");
  CHECK(count(-1) == sum_of_rounds);
  int64_t sum = 0;
  for (int64_t number = 0; number < 100'000; ++number) {
    sum += loop(number, 1, [](int64_t) { return 1; });
  }
  CHECK(sum == 100'000);
  CHECK(count(-1) == sum_of_rounds);
  CHECK(runtime.statistics().traces == 1);
  CHECK(count(-2) == sum_of_rounds);
  CHECK(runtime.statistics().traces == 2);
}

constexpr weft::Driver<Place> function_driver{"function"};

/// It takes a megabyte of stack, of which it touches one page.
using Buffer = std::array<int64_t, 128 * 1024>;

WEFT_DONT_LOOK_INSIDE void put(Buffer& buffer, int64_t value) { buffer.back() = value; }

int64_t sum_down_from(int64_t depth) {
  function_driver.jit_merge_point({0});
  if (depth == 0) {
    return 0;
  }
  Buffer buffer;
  put(buffer, depth);
  const int64_t below = sum_down_from(depth - 1);
  return below + buffer.back();
}

TEST_CASE("a recursion with a large local at each level", "[limits]") {
  const weft::Runtime runtime(eager + GENERATE("tier=1", "tier2_threshold=5", "fail_guards=50"));
  int64_t sum = 0;
  weft::run_on_large_stack(std::size_t{1000} << 20, [&] {
    for (int warm_up = 0; warm_up < 20; ++warm_up) {
      CHECK(sum_down_from(20) == 210);
    }
    sum = sum_down_from(300);
  });
  CHECK(runtime.statistics().traces > 0);
  CHECK(sum == 300 * 301 / 2);
}

}  // namespace
}  // namespace faults
