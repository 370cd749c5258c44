#include <array>
#include <stdexcept>

#include "common.hpp"
#include "weft/call_depth.hpp"
#include "weft/variable_frame.hpp"

namespace weft::test {
namespace {

TEST_CASE("a variable frame keeps what it has across collections", "[stacks]") {
  const Heap heap("stress,verify");
  VariableFrame frame(1);
  for (std::int64_t number = 0; number < 300; ++number) {
    frame.push(thing(number));
    safepoint();
  }
  for (std::int64_t number = 299; number >= 100; --number) {
    REQUIRE(number_of(frame.pop()) == number);
  }
  frame.resize(2);
  frame.resize(3);
  CHECK(frame.get(2) == nil());
  collect_all();
  CHECK(all_instances(thing_class).size() == 1);
}

TEST_CASE("a variable frame refuses what it cannot do", "[stacks]") {
  const Heap heap("stack=1M");
  VariableFrame frame;
  CHECK_THROWS_AS(frame.pop(), std::logic_error);
  CHECK_THROWS_AS(frame.resize(SIZE_MAX), StackOverflow);
  {
    const Frame newer(1);
    CHECK_THROWS_AS(frame.push(nil()), std::logic_error);
  }
  const auto fill = [&] {
    for (;;) {
      frame.push(nil());
    }
  };
  CHECK_THROWS_AS(fill(), StackOverflow);
  CHECK(frame.size() == (1U << 20) / sizeof(Ref));
}

void descend(CallDepth depth, std::size_t& calls) {
  const CallDepth inner = depth.deeper();
  std::array<volatile char, 1000> ballast{};
  if (++calls != 0) {
    descend(inner, calls);
  }
  calls += ballast[0];
}

TEST_CASE("calls overflow at their limit, and not in the native stack", "[stacks]") {
  const std::size_t limit = GENERATE(0, 1, 50'000);
  std::size_t calls = 0;
  const auto body = [&](CallDepth depth) { descend(depth, calls); };
  CHECK_THROWS_AS(run_with_call_depth(limit, 4096, body), StackOverflow);
  CHECK(calls == limit);
  CHECK_THROWS_AS(run_with_call_depth(SIZE_MAX / 16, 4096, body), std::length_error);
}

}  // namespace
}  // namespace weft::test
