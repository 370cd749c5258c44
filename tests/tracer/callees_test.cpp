// Tier 2 puts a called loop's code in the place of its call.
#include "repeat.hpp"

namespace tests {
namespace {

struct Routine {
  BOOST_HANA_DEFINE_STRUCT(Routine, (bool, is_callee));
};

constexpr weft::Driver<Routine> routine_driver{"routines"};

struct Totals {
  int64_t sum;
  double half;
};

weft::QuasiImmutable<int64_t> weight;

/// The caller calls a loop of `length` rounds in each of its own. Late in the run, and seldom, that
/// takes a new path, throws, or invalidates them both.
Totals run_routine(bool is_callee, int64_t count, int64_t seed, int64_t length) {
  Totals totals{0, 0};
  for (int64_t round = 0; round != count; ++round) {
    routine_driver.jit_merge_point({is_callee});
    if (!is_callee) {
      try {
        const Totals inner = run_routine(true, length + (round & 1), round, 0);
        totals = {totals.sum + inner.sum, totals.half + inner.half};
      } catch (int64_t thrown) {
        totals.sum -= thrown;
      }
      continue;
    }
    totals = {totals.sum + (weight.get() * (seed ^ round)), totals.half + 0.5};
    if (round == 2 && seed == 2100) {
      totals.sum *= 3;
    } else if (round == 2 && seed == 2200) {
      throw totals.sum;
    } else if (round == 2 && seed == 2300) {
      weight.set(5);
    }
  }
  return totals;
}

std::function<int64_t()> calls_of_loop(int64_t length, int64_t calls) {
  return [=] {
    weight.set(2);
    const Totals totals = run_routine(false, calls, 0, length);
    return totals.sum + static_cast<int64_t>(totals.half);
  };
}

/// Looks at the last region with the caller's code, which alone has an `and`.
bool has_call(const Observed& observed) {
  const auto has = [](const std::vector<std::string>& region, const char* text) {
    return std::ranges::any_of(
        region, [&](const std::string& line) { return line.find(text) != std::string::npos; });
  };
  const auto callers = std::find_if(observed.regions.rbegin(), observed.regions.rend(),
                                    [&](const auto& region) { return has(region, "= and "); });
  REQUIRE(callers != observed.regions.rend());
  return has(*callers, "call_portal");
}

TEST_CASE("a short loop is inlined into its caller, and a long one is called") {
  CHECK_FALSE(has_call(observe(calls_of_loop(4, 2000))));
  CHECK(has_call(observe(calls_of_loop(4, 2000), "tune=callee_guards:1")));
  CHECK(has_call(observe(calls_of_loop(200, 2000))));
}

TEST_CASE("an inlined callee may take a new path, throw, or be invalidated") {
  const Observed observed = check_modes(calls_of_loop(4, 2500));
  CHECK(observed.statistics.invalidations > 0);
  CHECK(observe(calls_of_loop(4, 2500), "fail_guards=5000").result == observed.result);
}

TEST_CASE("a region that its callee leaves too often is dropped") {
  const auto regions_with = [](const std::string& most_detours) {
    return observe(calls_of_loop(4, 2290), "tune=most_detours:" + most_detours).regions.size();
  };
  CHECK(regions_with("1") > regions_with("1000"));
}

}  // namespace
}  // namespace tests
