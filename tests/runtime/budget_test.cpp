// The JIT's account, against a clock that the test moves.
#include "policy/budget.hpp"

#include "support/catch.hpp"

namespace weft::runtime {
namespace {

using enum Budget::Purpose;

support::Options options_of(std::string_view list) {
  support::Options options;
  options.apply(list, "the test");
  return options;
}

struct Account {
  explicit Account(std::string_view list = "") : options(options_of(list)) {}

  double now = 0;
  support::Options options;
  Statistics statistics;
  Budget budget{options, statistics, [this] { return now; }};
};

TEST_CASE("a young program may record nothing, and an older one more and more") {
  Account account;
  account.now = 0.001;
  CHECK(account.budget.grant(Root) == 0);
  CHECK(account.budget.is_waiting(100));
  account.now = 0.1;
  CHECK(account.budget.is_waiting(1));  // One arrival is not worth a look at the clock.
  CHECK_FALSE(account.budget.is_waiting(100));
  CHECK(account.statistics.held_back_seconds == 0.1 - 0.001);
  const std::size_t early = account.budget.grant(Root);
  account.now = 1;
  CHECK(account.budget.grant(Root) > 9 * early);
}

TEST_CASE("work is paid for, and bridges may spend what roots may not") {
  Account account;
  account.now = 1;
  account.budget.pay_for_recording(1, 1000);  // The thread was not running.
  CHECK(account.budget.grant(Root) > 0);
  account.budget.pay_for_recording(70'000, 0.07);
  CHECK(account.budget.grant(Root) == 0);
  CHECK(account.budget.grant(Bridge) > 0);
  account.statistics.exits = 100'000;
  CHECK(account.budget.grant(Bridge) == 0);
  CHECK_FALSE(account.budget.affords_tier2());
}

TEST_CASE("code earns once for each run, and only as far as it got") {
  const auto grant_after = [](std::uint64_t failures) {
    Account account;
    Fragment fragment;
    fragment.recorded = 1000;
    fragment.runs = 100'000;
    fragment.exits.emplace_back().failures = failures;
    account.budget.earn_from(fragment);
    const std::size_t granted = account.budget.grant(Root);
    account.budget.earn_from(fragment);
    CHECK(account.budget.grant(Root) == granted);
    return granted;
  };
  CHECK(grant_after(0) > grant_after(50'000));
  CHECK(grant_after(50'000) > 0);
  CHECK(grant_after(100'000) == 0);
}

TEST_CASE("entries and handovers use up what code has saved, but not the share") {
  Account account;
  account.now = 1;
  const std::size_t from_share = account.budget.grant(Root);
  Fragment fragment;
  fragment.recorded = 1000;
  fragment.runs = 100'000;
  account.budget.earn_from(fragment);
  const std::size_t with_savings = account.budget.grant(Root);
  account.statistics.entries = 100'000;
  CHECK(account.budget.grant(Root) < with_savings);
  CHECK(account.budget.grant(Root) > from_share);
  account.statistics.entries = 1'000'000'000;
  CHECK(account.budget.grant(Root) == from_share);
}

TEST_CASE("a recording that was cut off is next given more") {
  Account account;
  account.now = 0.05;
  const std::size_t first = account.budget.grant(Root);
  account.budget.note_cut(first);
  CHECK(account.budget.grant(Root) > first);
}

TEST_CASE("there is no budget with sync or a threshold, unless one is asked for") {
  for (const char* options : {"sync", "threshold=5", "bridge_threshold=5", "budget=100"}) {
    CHECK(Account(options).budget.grant(Root) == SIZE_MAX);
  }
  CHECK(Account("sync,budget=20").budget.grant(Root) == 0);
}

}  // namespace
}  // namespace weft::runtime
