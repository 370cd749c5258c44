// When locations and guards get hot, and how failures put that off.
#include "script.hpp"
#include "support/catch.hpp"

namespace weft::policy {
namespace {

TEST_CASE("each kind of arrival has its threshold") {
  Script script;
  CHECK(script.arrivals_until_hot(script.new_location(), Arrival::BackEdge) == 1000);
  CHECK(script.arrivals_until_hot(script.new_location(), Arrival::Call) == 1500);
  CHECK(script.arrivals_until_hot(script.new_location(), Arrival::FromCompiledCode) == 100);
}

TEST_CASE("heat halves with each epoch") {
  Script script;
  const LocationId loop = script.new_location();
  REQUIRE(script.arrivals_until_hot(loop, Arrival::BackEdge, 809) == 0);  // It has just reported.
  script.wait(500 * millisecond);
  CHECK(script.arrivals_until_hot(loop) == 1000 - (809 / 4));
}

TEST_CASE("a location that is one of very many does not get hot") {
  const auto gets_hot_among = [](std::size_t count) {
    Script script;
    std::vector<LocationId> all(count);
    std::ranges::generate(all, [&] { return script.new_location(); });
    bool has_got_hot = false;
    for (std::size_t arrival = 0; arrival < 1100 * count; ++arrival) {
      has_got_hot |= script.arrive(all[arrival % count], Arrival::BackEdge);
    }
    return has_got_hot;
  };
  CHECK(gets_hot_among(200));
  CHECK_FALSE(gets_hot_among(800));
}

TEST_CASE("each abort doubles the threshold, up to a limit, and time takes that back") {
  Script script;
  const LocationId loop = script.new_location();
  for (const std::uint64_t expected : {1000, 2000, 4000, 8000, 16'000, 32'000, 64'000, 64'000}) {
    CHECK(script.arrivals_until_hot(loop) == expected);
    script.abort_root(loop);
  }
  for (int second = 0; second < 30; ++second) {
    script.wait(1000 * millisecond);
    script.policy.count_ticks(loop, Arrival::Call);
  }
  CHECK(script.arrivals_until_hot(loop) < 1100);
}

TEST_CASE("invalidation doubles the threshold only if the code had not paid for itself") {
  Script script;
  const LocationId loop = script.new_location();
  const auto threshold_after_life_of = [&](Nanoseconds time) {
    TraceProfile& root = script.record_root(loop);
    script.run({&root}, time);
    script.remove(root, Removal::Invalidated);
    return script.arrivals_until_hot(loop);
  };
  CHECK(threshold_after_life_of(1000) == 2000);
  CHECK(threshold_after_life_of(1000) == 4000);
  CHECK(threshold_after_life_of(millisecond) == 1000);
}

TEST_CASE("the location of dead guest code starts afresh") {
  Script script;
  const LocationId loop = script.new_location();
  script.abort_root(loop);
  script.abort_root(loop);
  script.policy.forget_location(loop);
  CHECK(script.arrivals_until_hot(loop) == 1000);
}

TEST_CASE("a tier that the system has refused pauses, for longer each time") {
  Script script;
  const LocationId loop = script.new_location();
  const auto pause_in_seconds = [&] {
    script.policy.note_refusal(1);
    int seconds = 0;
    for (; script.arrivals_until_hot(loop, Arrival::BackEdge, 2000) == 0; ++seconds) {
      script.wait(1000 * millisecond);
    }
    return seconds;
  };
  CHECK(pause_in_seconds() == 1);
  CHECK(pause_in_seconds() == 2);
  CHECK(pause_in_seconds() == 4);
}

TEST_CASE("a trace that LLVM has failed on lets others go first") {
  Script script;
  TraceProfile& failed = script.record_root(script.new_location());
  TraceProfile& other = script.record_root(script.new_location());
  script.policy.note_compile_error(failed, 2);
  script.run({&failed, &failed, &failed, &other}, millisecond);
  REQUIRE(script.regions.size() == 1);
  CHECK(script.regions[0].members[0].trace == &other);
}

TEST_CASE("a guard gets its bridge at the threshold") {
  Script script;
  CHECK(script.failures_until_bridge(script.record_root(script.new_location())).first == 100);
}

TEST_CASE("a final guard gets no bridge") {
  Script script;
  TraceProfile& root = script.record_root(script.new_location(), {.guards = {GuardKind::Final}});
  CHECK(script.failures_until_bridge(root).second == BridgeKind::None);
}

TEST_CASE("a promote gets bridges for frequent values, and then one for any value") {
  Script script;
  const Shape promote{.guards = {GuardKind::Value}};
  TraceProfile* last = &script.record_root(script.new_location(), promote);

  SECTION("when no value is frequent") {
    const auto all_different = [](std::uint64_t failure) { return failure; };
    CHECK(script.failures_until_bridge(*last, all_different).second == BridgeKind::ForAnyValue);
  }
  SECTION("when the chain is full, which values that last make longer") {
    const auto [run, most] = GENERATE(table<std::uint64_t, int>({{10, 8}, {1000, 16}}));
    const auto in_turn = [run](std::uint64_t failure) { return failure / run % 2; };
    int values = 1;
    for (; script.failures_until_bridge(*last, in_turn).second == BridgeKind::Ordinary; ++values) {
      last = &script.record_bridge(*last, promote);
    }
    CHECK(values == most);
  }
}

}  // namespace
}  // namespace weft::policy
