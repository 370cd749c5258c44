// Code that has gone cold is dropped, and code that has gone stale is traced anew.
#include "script.hpp"
#include "support/catch.hpp"

namespace weft::policy {
namespace {

constexpr Nanoseconds second = 1000 * millisecond;

/// A root and a chain of bridges.
std::vector<TraceProfile*> record_paths(Script& script, LocationId location, int count) {
  std::vector<TraceProfile*> paths = {&script.record_root(location)};
  while (std::cmp_less(paths.size(), count)) {
    paths.push_back(&script.record_bridge(*paths.back()));
  }
  return paths;
}

TEST_CASE("idle code is dropped, and later its location") {
  Script script;
  const LocationId loop = script.new_location();
  const TraceProfile& root = script.record_root(loop);
  script.wait(2 * second);
  CHECK(script.removal_of(root) == std::nullopt);
  script.wait(second);
  CHECK(script.removal_of(root) == Removal::Cold);
  CHECK(script.exists(loop));
  script.wait(5 * second);
  CHECK_FALSE(script.exists(loop));
}

TEST_CASE("a program that sleeps loses nothing") {
  Script script;
  const TraceProfile& root = script.record_root(script.new_location());
  script.clock.time += 3600 * second;
  script.wait(second);
  CHECK(script.removal_of(root) == std::nullopt);
}

TEST_CASE("tier 2 code that runs is kept, but not a bridge of it that is idle") {
  Parameters parameters = unlimited();
  parameters.epoch_time.value = 5 * millisecond;
  Script script(parameters);
  std::vector<TraceProfile*> paths = record_paths(script, script.new_location(), 2);
  script.run(paths, millisecond);
  paths.push_back(&script.record_bridge(*paths[1]));
  script.run({paths[0], paths[1]}, 100 * millisecond);
  CHECK(script.regions.size() == 1);
  CHECK(script.removal_of(*paths[1]) == std::nullopt);
  CHECK(script.removal_of(*paths[2]) == Removal::Cold);
}

TEST_CASE("code that is wanted again after it was dropped is next kept for longer") {
  Script script;
  const LocationId loop = script.new_location();
  script.record_root(loop);
  script.wait(3 * second);
  const TraceProfile& again = script.record_root(loop);
  script.wait(3 * second);
  CHECK(script.removal_of(again) == std::nullopt);
  script.wait(2 * second);
  CHECK(script.removal_of(again) == Removal::Cold);
}

TEST_CASE("new code ages the old, however little time it takes") {
  Script script;
  const TraceProfile& first = script.record_root(script.new_location());
  for (int phase = 0; phase < 100; ++phase) {
    script.record_root(script.new_location(), {.operations = 1000});
  }
  CHECK(script.removal_of(first) == Removal::Cold);
}

TEST_CASE("a full cache evicts what ran least recently") {
  Parameters parameters = unlimited();
  parameters.cache_limit.value = 1000;
  Script script(parameters);
  TraceProfile& oldest = script.record_root(script.new_location(), {.operations = 350});
  const TraceProfile& idle = script.record_root(script.new_location(), {.operations = 350});
  script.wait(second);
  script.run({&oldest}, 100);
  const TraceProfile& newest = script.record_root(script.new_location(), {.operations = 350});
  CHECK(script.removal_of(idle) == Removal::CacheFull);
  CHECK(script.removal_of(oldest) == std::nullopt);
  CHECK(script.removal_of(newest) == std::nullopt);
}

TEST_CASE("past the limit, the locations that were used least recently are dropped") {
  Parameters parameters = unlimited();
  parameters.location_limit.value = 100;
  Script script(parameters);
  std::vector<LocationId> old(60);
  std::ranges::generate(old, [&] { return script.new_location(); });
  script.wait(second);
  script.policy.count_ticks(old.front(), Arrival::Call);
  std::vector<LocationId> young(45);
  std::ranges::generate(young, [&] { return script.new_location(); });
  script.wait(millisecond);
  const auto exists = [&](LocationId location) { return script.exists(location); };
  CHECK(std::ranges::all_of(young, exists));
  CHECK(exists(old.front()));
  CHECK(std::ranges::count_if(old, exists) < 10);
}

TEST_CASE("a loop that settles on one of its paths is traced anew, and one that does not is kept") {
  Script script;
  const std::vector<TraceProfile*> paths = record_paths(script, script.new_location(), 6);
  script.run(paths, 100 * millisecond);
  REQUIRE(script.removal_of(*paths[0]) == std::nullopt);

  SECTION("one path") {
    script.run({paths[GENERATE(0, 3, 5)]}, 20 * millisecond);
    CHECK(script.removal_of(*paths[0]) == Removal::Stale);
  }
  SECTION("most of them") {
    script.run({paths[0], paths[1], paths[2], paths[5]}, 100 * millisecond);
    CHECK(script.removal_of(*paths[0]) == std::nullopt);
  }
}

TEST_CASE("a loop that alternates between phases soon keeps the code of both") {
  Script script;
  const LocationId loop = script.new_location();
  std::vector<TraceProfile*> paths = record_paths(script, loop, 2);
  int retraces = 0;
  int last_retraced_in = 0;
  for (int phase = 0; phase < 20; ++phase) {
    script.run({paths[phase % 2]}, 30 * millisecond);
    if (script.removal_of(*paths[0])) {
      ++retraces;
      last_retraced_in = phase;
      paths = record_paths(script, loop, 2);
      script.run({paths[phase % 2]}, 30 * millisecond);
    }
  }
  CHECK(retraces > 0);
  CHECK(last_retraced_in < 6);
}

TEST_CASE("a variable promote is tried again once it sees few values") {
  Script script;
  TraceProfile& root = script.record_root(script.new_location(), {.guards = {GuardKind::Value}});
  TraceProfile& any = script.record_bridge(root, {}, BridgeKind::ForAnyValue);
  std::uint64_t turn = 0;
  const auto run_with = [&](std::uint64_t values, Nanoseconds time) {
    script.run({&any}, time, [&] { any.compromises.values->see(++turn % values); });
  };
  run_with(50, 100 * millisecond);
  CHECK(script.removal_of(root) == std::nullopt);
  run_with(3, 20 * millisecond);
  CHECK(script.removal_of(root) == Removal::Stale);
}

TEST_CASE("a demoted field folds again once it has come to rest, on probation") {
  constexpr FieldId field = 0x1000;
  Script script;
  const LocationId loop = script.new_location();
  bool folds = false;
  const Shape reads{.while_recording = [&](Guide& guide) { folds = guide.may_fold(field, false); }};
  script.policy.count_write(field, Fields::Cost::NewCode);
  script.policy.count_write(field, Fields::Cost::NewCode);
  TraceProfile& demoted = script.record_root(loop, reads);
  REQUIRE_FALSE(folds);

  script.run({&demoted}, 100 * millisecond, [&] {
    if (!std::exchange(script.watched, {}).empty()) {
      script.policy.count_write(field, Fields::Cost::Nothing);
    }
  });
  CHECK(script.removal_of(demoted) == std::nullopt);
  script.run({&demoted}, 20 * millisecond);
  CHECK(script.removal_of(demoted) == Removal::Stale);

  TraceProfile& restored = script.record_root(loop, reads);
  CHECK(folds);
  script.policy.count_write(field, Fields::Cost::Code);
  script.remove(restored, Removal::Invalidated);
  script.record_root(loop, reads);
  CHECK_FALSE(folds);
}

TEST_CASE("a function that has become simple is inlined again") {
  Script script;
  const LocationId loop = script.new_location();
  const LocationId function = script.new_location();
  std::optional<CallReason> reason;
  const Shape calls{.while_recording = [&](Guide& guide) {
    reason = guide.reason_to_call({.location = function});
  }};
  script.record_root(script.new_location(), {.while_recording = [&](Guide& guide) {
                       guide.blame_for_length({{function, 500}});
                     }});
  TraceProfile& caller = script.record_root(loop, calls);
  REQUIRE(reason == CallReason::TooLarge);
  TraceProfile& first_path = script.record_root(function, {.next = 0});
  TraceProfile& second_path = script.record_bridge(first_path, {.next = 0});

  script.run({&caller, &first_path, &first_path, &second_path}, 100 * millisecond);
  CHECK(script.removal_of(caller) == std::nullopt);
  script.run({&caller, &first_path}, 30 * millisecond);
  CHECK(script.removal_of(caller) == Removal::Stale);
  script.record_root(loop, calls);
  CHECK(reason == std::nullopt);
}

}  // namespace
}  // namespace weft::policy
