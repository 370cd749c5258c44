// Sets the guest's thread against the compiler's. Each test goes on until tier 2 has finished
// several jobs, so the two overlap however they are scheduled. They tell most under the preset
// tsan.
#include <atomic>
#include <memory>
#include <thread>
#include <weft/heap.hpp>

#include "loops.hpp"
#include "support/catch.hpp"

namespace faults {
namespace {

constexpr const char* in_background =
    "verify,budget=100,threshold=2,bridge_threshold=2,tier2_threshold=4";
constexpr std::uint64_t enough_jobs = 12;

/// Repeats `step(number)`, which returns whether its result was right. Returns how many were not.
template <class Step>
int mistakes_while_compiling(const weft::Runtime& runtime, Step step) {
  int mistakes = 0;
  for (int64_t number = 0; runtime.statistics().tier2_units < enough_jobs; ++number) {
    mistakes += step(number) ? 0 : 1;
    std::this_thread::sleep_for(std::chrono::microseconds(200));  // Or traces would pile up.
  }
  return mistakes;
}

TEST_CASE("what a trace has folded is changed and freed while tier 2 compiles it", "[threads]") {
  const weft::Runtime runtime(in_background);
  const auto step = [](int64_t number) {
    const auto field = std::make_unique<weft::Immutable<int64_t>>(number);
    const int64_t sum = loop(number, rounds, [address = field.get()](int64_t round) {
      weft::Immutable<int64_t>& constant = *weft::promote(address);
      if (round == rounds / 2) {
        constant = 0;
      }
      return constant.get();
    });
    return sum == number * rounds / 2;
  };
  CHECK(mistakes_while_compiling(runtime, step) == 0);
  CHECK(runtime.statistics().invalidations >= enough_jobs);
  CHECK(runtime.statistics().freed_units > 0);
}

TEST_CASE("a trace's constant object moves and dies while tier 2 compiles it", "[threads]") {
  const weft::Runtime runtime(in_background);
  const weft::Heap heap("eden=16K,verify");
  const auto step = [](int64_t number) {
    weft::Root root;
    root.set(weft::allocate_with(weft::first_language_class, weft::box_integer(number)));
    const int64_t sum = loop(number, rounds, [&root](int64_t round) {
      if (round % 400 == 399) {
        weft::scavenge();
      }
      return weft::unbox_integer(weft::slot(weft::promote(root.get()), 0));
    });
    root.set(weft::Ref());
    weft::collect_all();
    return sum == number * rounds;
  };
  CHECK(mistakes_while_compiling(runtime, step) == 0);
  CHECK(runtime.statistics().invalidations >= enough_jobs);
}

TEST_CASE("a runtime ends before, during and after a job of tier 2", "[threads]") {
  for (int pause = 0; pause < 40; ++pause) {
    const weft::Runtime runtime(in_background);
    CHECK(count(0) == sum_of_rounds);
    CHECK(runtime.statistics().tier1_units > 0);
    std::this_thread::sleep_for(std::chrono::microseconds(pause * pause * 10));
  }
}

TEST_CASE("the runtimes of several threads compile and end at the same time", "[threads]") {
  std::atomic<int> mistakes = 0;
  const auto serve = [&] {
    const weft::Runtime runtime(in_background);
    mistakes += mistakes_while_compiling(
        runtime, [](int64_t number) { return count(number) == sum_of_rounds; });
  };
  {
    const std::jthread first(serve);
    const std::jthread second(serve);
    const std::jthread third(serve);
  }
  CHECK(mistakes == 0);
}

}  // namespace
}  // namespace faults
