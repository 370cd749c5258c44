// The JIT's account, against a clock that the test moves.
#include "script.hpp"
#include "support/catch.hpp"

namespace weft::policy {
namespace {

constexpr Budget::Purpose for_root = Budget::Purpose::Root;
constexpr Budget::Purpose for_bridge = Budget::Purpose::Bridge;

struct Account {
  explicit Account(Nanoseconds age) { clock.time = age; }

  void spend(Nanoseconds time) { budget.pay_for_recording(1, time); }

  Parameters parameters;
  ScriptedClock clock;
  Calendar calendar{parameters, clock};
  Budget budget{parameters, calendar};
};

TEST_CASE("a young program may record one trace, and an older one more and more") {
  Account account(0);
  CHECK(account.budget.grant(for_root) > 0);
  account.spend(millisecond);
  CHECK(account.budget.grant(for_root) == 0);
  CHECK(account.budget.is_waiting(100));
  account.clock.time = 100 * millisecond;
  CHECK(account.budget.is_waiting(1));  // One arrival is not worth a look at the clock.
  CHECK_FALSE(account.budget.is_waiting(100));
  CHECK(account.budget.held_back() == 100 * millisecond);
  const std::size_t early = account.budget.grant(for_root);
  account.clock.time = 1000 * millisecond;
  CHECK(account.budget.grant(for_root) > 9 * early);
}

TEST_CASE("work is paid for, and bridges may spend what roots may not") {
  Account account(1000 * millisecond);
  account.spend(71 * millisecond);
  CHECK(account.budget.grant(for_root) == 0);
  CHECK(account.budget.grant(for_bridge) > 0);
  for (int exit = 0; exit < 100'000; ++exit) {
    account.budget.pay_for_exit();
  }
  CHECK(account.budget.grant(for_bridge) == 0);
  CHECK_FALSE(account.budget.affords_tier2(true));
}

TEST_CASE("neither an old debt nor an old credit lasts") {
  Account account(0);
  account.spend(60'000 * millisecond);
  CHECK(account.budget.grant(for_root) == 0);
  account.clock.time += 300 * millisecond;
  CHECK(account.budget.grant(for_root) > 0);

  account.clock.time += 3'600'000 * millisecond;
  CHECK(account.budget.grant(for_root) > 0);
  account.spend(300 * millisecond);
  CHECK(account.budget.grant(for_root) == 0);
}

TEST_CASE("a recording that was not running all the while pays only for some of its time") {
  CHECK(WallClock().duration(millisecond, 2 * millisecond) == 2 * millisecond);
  CHECK(WallClock().duration(millisecond, 1000 * millisecond) < 10 * millisecond);
  CHECK(WorkClock().duration(millisecond, 2 * millisecond) == millisecond);
}

TEST_CASE("code earns once for each run, and only as far as it got") {
  const auto grant_after = [](std::uint64_t failures) {
    Account account(0);
    account.spend(millisecond);
    TraceProfile trace{.guards = {{.failures = failures}}, .recorded = 1000, .runs = 100'000};
    account.budget.earn_from(trace);
    const std::size_t granted = account.budget.grant(for_root);
    account.budget.earn_from(trace);
    CHECK(account.budget.grant(for_root) == granted);
    return granted;
  };
  CHECK(grant_after(0) > grant_after(50'000));
  CHECK(grant_after(50'000) > 0);
  CHECK(grant_after(100'000) == 0);
}

TEST_CASE("crossings use up what code has saved, but not the share") {
  const auto grant_after = [](std::uint64_t operations_saved, int crossings) {
    Account account(1000 * millisecond);
    account.budget.earn(operations_saved);
    for (int crossing = 0; crossing < crossings; ++crossing) {
      account.budget.pay_for_crossing();
    }
    return account.budget.grant(for_root);
  };
  CHECK(grant_after(100'000'000, 100'000) < grant_after(100'000'000, 0));
  CHECK(grant_after(100'000'000, 100'000) > grant_after(0, 0));
  CHECK(grant_after(100'000'000, 1'000'000) == grant_after(0, 0));
}

TEST_CASE("a recording that was cut off is next given more") {
  Account account(20 * millisecond);
  const std::size_t first = account.budget.grant(for_root);
  account.budget.note_cut(first);
  CHECK(account.budget.grant(for_root) > first);
}

/// With the default budget, which its first loop has overdrawn.
struct IndebtedScript : Script {
  IndebtedScript() : Script(Parameters()) {
    for (int exit = 0; exit < 10'000; ++exit) {
      policy.count_exit();
    }
  }

  LocationId first_loop = new_location();
  TraceProfile& root = record_root(first_loop);
};

TEST_CASE("a very hot loop is traced whatever the debt") {
  IndebtedScript script;
  const std::uint64_t arrivals = script.arrivals_until_hot(script.new_location());
  CHECK(arrivals > 250'000);
  CHECK(arrivals < 270'000);
}

TEST_CASE(
    "a tree rests without its bridge, but gets it whatever the debt if its guard goes on failing") {
  IndebtedScript script;
  CHECK(script.policy.may_run(script.first_loop));
  for (int failure = 0; failure < 100; ++failure) {
    CHECK(script.policy.count_failure(script.root, script.root.guards[0], 0) == BridgeKind::None);
  }
  CHECK_FALSE(script.policy.may_run(script.first_loop));
  CHECK(script.failures_until_bridge(script.root).first == 300);
}

TEST_CASE("a tree whose many guards all fail rests until the budget can pay for a bridge") {
  IndebtedScript script;
  const LocationId loop = script.new_location();
  TraceProfile& root = script.record_root(loop, {.guards = std::vector(100, GuardKind::Condition)});
  int failures = 0;
  for (; script.policy.may_run(loop); ++failures) {
    REQUIRE(script.policy.count_failure(root, root.guards[failures % 100], 0) == BridgeKind::None);
  }
  CHECK(failures == 400);
  script.clock.time += 300 * millisecond;
  CHECK(script.policy.may_run(loop));
  CHECK(script.failures_until_bridge(root).second == BridgeKind::Ordinary);
}

}  // namespace
}  // namespace weft::policy
