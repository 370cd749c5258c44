// The JIT's accounts, against a clock that the test moves.
#include "script.hpp"
#include "support/catch.hpp"

namespace weft::policy {
namespace {

struct Books {
  explicit Books(Nanoseconds age) {
    clock.time = age;
    parameters.budget.value = 10;
  }

  void spend(Nanoseconds time) { account.pay_for_recording(1, time); }

  Parameters parameters;
  ScriptedClock clock;
  Calendar calendar{parameters, clock};
  Account account{parameters, calendar, 100};
};

TEST_CASE("an account is paid its share of the time") {
  Books books(0);
  CHECK(books.account.is_in_credit());
  books.spend(millisecond);
  CHECK_FALSE(books.account.is_in_credit());
  books.clock.time = 9 * millisecond;
  CHECK_FALSE(books.account.is_in_credit());
  books.clock.time = 10 * millisecond;
  CHECK(books.account.is_in_credit());
  books.clock.time = 50 * millisecond;
  CHECK(books.account.is_in_credit());
  CHECK(books.account.held_back() == 10 * millisecond);
}

TEST_CASE("neither an old debt nor an old credit lasts") {
  Books books(0);
  books.spend(60'000 * millisecond);
  CHECK_FALSE(books.account.is_in_credit());
  books.clock.time += 300 * millisecond;
  CHECK(books.account.is_in_credit());

  books.clock.time += 3'600'000 * millisecond;
  CHECK(books.account.is_in_credit());
  books.spend(300 * millisecond);
  CHECK_FALSE(books.account.is_in_credit());
}

TEST_CASE("a recording that was not running all the while pays only for some of its time") {
  CHECK(WallClock().duration(millisecond, 2 * millisecond) == 2 * millisecond);
  CHECK(WallClock().duration(millisecond, 1000 * millisecond) < 10 * millisecond);
  CHECK(WorkClock().duration(millisecond, 2 * millisecond) == millisecond);
}

TEST_CASE("a trace earns once for each run, and only as far as it got") {
  const auto covers = [](Nanoseconds debt, std::uint64_t failures) {
    Books books(0);
    books.spend(debt);
    TraceProfile trace{.guards = {{.failures = failures}}, .recorded = 1000, .runs = 100'000};
    books.account.earn_from(trace);
    books.account.earn_from(trace);
    return books.account.is_in_credit();
  };
  CHECK(covers(10 * millisecond, 0));
  CHECK_FALSE(covers(11 * millisecond, 0));
  CHECK(covers(5 * millisecond, 50'000));
  CHECK_FALSE(covers(6 * millisecond, 50'000));
}

const Shape costly{.operations = 200, .recording_time = 10 * millisecond};

TEST_CASE("a debt holds new tracelets back, until those that exist have paid it") {
  Script script{Parameters()};
  TraceProfile& first = script.record_hot(script.new_location(), Arrival::Call, costly);
  const LocationId second = script.new_location();
  CHECK(script.arrivals_until_hot(second, Arrival::Call, 10'000) == 0);
  CHECK(script.failures_until_bridge(first).second == BridgeKind::Ordinary);
  for (int round = 0; round < 100; ++round) {
    script.run({&first}, 10'000);
    first.heat = {};  // It is not to give way to a trace.
  }
  CHECK(script.arrivals_until_hot(second, Arrival::Call, 1000) != 0);
}

TEST_CASE("a bridge whose root has gone while it was recorded is paid for by the right account") {
  Script script{Parameters()};
  TraceProfile& root = script.record_hot(script.new_location(), Arrival::Call);
  REQUIRE(root.is_tracelet);
  TraceProfile& parent = script.record_bridge(root);
  TraceProfile bridge{.tree = parent.tree, .parent = &parent, .origin = &parent.guards.front()};
  const Guide guide = script.policy.begin_bridge(bridge, BridgeKind::Ordinary);

  script.remove(root, Removal::Invalidated);
  root = {};  // Its memory serves something else.
  bridge.recorded = costly.operations;
  script.policy.abandon(guide, Abandonment::Failed);
  script.policy.end_recording(guide, costly.recording_time);
  CHECK(script.arrivals_until_hot(script.new_location(), Arrival::Call, 10'000) == 0);
}

TEST_CASE("traces have an account of their own, which tracelets do not fill") {
  Script script{Parameters()};
  const LocationId first = script.new_location();
  script.run({&script.record_hot(first, Arrival::BackEdge)}, millisecond);
  REQUIRE_FALSE(script.record_hot(first, Arrival::BackEdge, costly).is_tracelet);

  TraceProfile& second = script.record_hot(script.new_location(), Arrival::BackEdge);
  script.run({&second}, 50 * millisecond);
  CHECK(script.removal_of(second) == std::nullopt);
  script.run({&second}, 120 * millisecond);
  CHECK(script.removal_of(second) == Removal::Outgrown);
}

}  // namespace
}  // namespace weft::policy
