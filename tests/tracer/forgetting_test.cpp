// The policy that users get, with real traces: a loop that has changed gets the code that it would
// have had without its past. tests/policy has the rules in detail.
#include "repeat.hpp"

namespace tests {
namespace {

const std::string default_policy =
    "budget=7,threshold=1000,function_threshold=1500,bridge_threshold=100,tier2_threshold=20000";
constexpr int64_t long_phase = 8'000'000;

/// Sums `body(round)`, in a loop whose location is `code`.
template <class Body>
int64_t loop_at(const void* code, int64_t count, Body body) {
  int64_t sum = 0;
  for (int64_t round = 0; round != count; ++round) {
    repeat_driver.jit_merge_point({code});
    sum += body(round);
  }
  return sum;
}

WEFT_ELIDABLE int64_t square(int64_t number) { return number * number; }

/// Whether the last trace that goes round the loop has folded the call of `square`.
bool has_folded(const Observed& observed) {
  std::size_t number = observed.traces.size() - 1;
  while (!observed.trace(number).contains("leave")) {
    --number;
  }
  return !observed.trace(number).contains("call");
}

TEST_CASE("a promote that went variable is tried again, within one run of its loop") {
  const auto run_with = [](int64_t last_mask) {
    return observe(
        [&] {
          const std::array<int64_t, 2> masks = {63, last_mask};
          return loop_at(nullptr, 2 * long_phase, [&](int64_t round) {
            const int64_t mask = masks[round / long_phase];
            return square(weft::promote((round & mask) | (63 - mask)));
          });
        },
        default_policy);
  };
  const Observed varying = run_with(63);
  CHECK(varying.statistics.traces == 1);
  CHECK_FALSE(has_folded(varying));
  const Observed settled = run_with(0);
  CHECK(settled.result == (long_phase / 64 * 85'344) + (long_phase * 63 * 63));
  CHECK(settled.statistics.evictions > 0);
  CHECK(has_folded(settled));
}

TEST_CASE("a region whose guard has begun to fail is dropped, even if no bridge gets hot") {
  const auto regions_with = [](const std::string& most_detours) {
    const Observed observed = observe(
        [] {
          return loop_at(nullptr, 400'000, [](int64_t round) {
            const int64_t phase = weft::promote(round / 200'000);
            return phase + weft::promote(round / 400'000);
          });
        },
        "tier2_threshold=1000,bridge_threshold=100000000,tracelet_threshold=100000000,"
        "tune=most_detours:" +
            most_detours);
    CHECK(observed.result == 200'000);
    return observed.statistics.tier2_units;
  };
  CHECK(regions_with("1000000") == 1);
  CHECK(regions_with("1000") == 2);
}

TEST_CASE("a quasi-immutable folds again once it has come to rest") {
  static weft::QuasiImmutable<int64_t> side;
  const auto run_with = [](int64_t last_rounds) {
    return observe(
        [&] {
          const auto read = [](int64_t) { return square(side.get()); };
          for (int64_t value = 0; value < 1000; ++value) {
            side.set(value);
            loop_at(nullptr, 10'000, read);
          }
          return loop_at(nullptr, last_rounds, read);
        },
        default_policy);
  };
  const Observed restless = run_with(10);
  CHECK(restless.statistics.invalidations < 20);
  CHECK_FALSE(has_folded(restless));
  const Observed rested = run_with(long_phase);
  CHECK(rested.result == long_phase * 999 * 999);
  CHECK(has_folded(rested));
}

TEST_CASE("the code of phases that have ended is freed") {
  const weft::Runtime runtime("sync,budget=100,tier=1,threshold=1000,tune=epoch_operations:100");
  std::array<char, 1000> phases{};
  for (const char& phase : phases) {
    CHECK(loop_at(&phase, 2000, [](int64_t) { return 1; }) == 2000);
  }
  const weft::Statistics statistics = runtime.statistics();
  CHECK(statistics.traces == phases.size());
  CHECK(statistics.tier1_units - statistics.freed_units < 300);
}

TEST_CASE("code that the language has declared dead leaves nothing to the next at its address") {
  const bool says_so = GENERATE(true, false);
  const weft::Runtime runtime("sync,budget=100,tier=1");
  std::array<char, 16> code{};
  weft::Immutable<int64_t> step;
  const auto run_fresh_code = [&](int64_t its_step) {
    step = its_step;
    if (says_so) {
      weft::forget_code(code.data(), code.size());
    }
    CHECK(loop_at(&code[5], 600, [&](int64_t) { return step.get(); }) == 600 * its_step);
  };
  for (int64_t number = 0; number < 20; ++number) {
    run_fresh_code(number);
  }
  // Each tracelet dies before it has paid for itself, which makes the location's threshold double.
  CHECK((runtime.statistics().tracelets == 20) == says_so);
}

/// Returns how many units have been freed after that.
WEFT_DONT_LOOK_INSIDE int64_t forget_and_run_other_code(const char* code,
                                                        const weft::Runtime* runtime) {
  weft::forget_code(code);
  for (int run = 0; run < 1000; ++run) {  // Dead code is looked for now and then.
    loop_at(nullptr, 2, [](int64_t) { return 1; });
  }
  return static_cast<int64_t>(runtime->statistics().freed_units);
}

TEST_CASE(
    "a region that runs on after it was discarded keeps the tier 1 code that it may jump to") {
  const weft::Runtime runtime("sync,budget=100,threshold=3,tier2_threshold=64");
  const char code = 0;
  int64_t freed_meanwhile = -1;
  const auto interrupt = [](int64_t* freed, const char* dead, const weft::Runtime* its_runtime) {
    *freed = forget_and_run_other_code(dead, its_runtime);
  };
  loop_at(&code, 1000, [&](int64_t round) {
    weft::conditional_call(round == 900, interrupt, &freed_meanwhile, &code, &runtime);
    return round;
  });
  CHECK(runtime.statistics().evictions == 1);
  CHECK(freed_meanwhile == 0);
}

TEST_CASE("code may be declared dead while it runs, and while it is recorded") {
  const Observed observed = check_on<char>([](char& code, int64_t round) {
    if (round % 50 < 5) {
      weft::forget_code(&code);
    }
    return round;
  });
  CHECK(observed.result == rounds * (rounds - 1) / 2);
  CHECK(observed.statistics.evictions > 5);
}

}  // namespace
}  // namespace tests
