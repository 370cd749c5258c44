// What tier 2 compiles, and when.
#include "script.hpp"
#include "support/catch.hpp"

namespace weft::policy {
namespace {

const Shape two_guards{.guards = {GuardKind::Condition, GuardKind::Condition}};

const RegionPlan::Member* member_for(const RegionPlan& plan, const TraceProfile& trace) {
  const auto found = std::ranges::find(plan.members, &trace, &RegionPlan::Member::trace);
  return found != plan.members.end() ? &*found : nullptr;
}

TEST_CASE("a region takes in the bridges, and peels the hottest back edge") {
  Script script;
  TraceProfile& root = script.record_root(script.new_location(), two_guards);
  TraceProfile& hot = script.record_bridge(root);
  script.run({&root, &hot, &hot, &hot, &hot}, 150'000);
  CHECK(script.regions.empty());
  script.run({&root, &hot, &hot, &hot, &hot}, 100'000);

  REQUIRE(script.regions.size() == 1);
  const RegionPlan& plan = script.regions[0];
  CHECK(member_for(plan, root)->is_entry);
  CHECK(member_for(plan, hot)->peels);
  CHECK_FALSE(member_for(plan, root)->peels);
  // The usual path pays nothing for being watched.
  CHECK_FALSE(member_for(plan, hot)->has_checkpoint);
  CHECK(member_for(plan, root)->has_checkpoint);
}

TEST_CASE("a join gets no entry, and a loop is peeled through it") {
  Script script;
  const LocationId loop = script.new_location();
  const LocationId join = script.new_location();
  TraceProfile& root = script.record_root(loop, {.next = join});
  TraceProfile& tail = script.record_root(join, {.next = loop});
  const RegionPlan plan = script.policy.plan_region(root);
  CHECK_FALSE(member_for(plan, tail)->is_entry);
  CHECK(member_for(plan, tail)->peels);

  root.ending = TraceProfile::Ending::InCallee;
  const RegionPlan across_a_call = script.policy.plan_region(root);
  CHECK(member_for(across_a_call, tail)->is_entry);
  CHECK_FALSE(member_for(across_a_call, tail)->peels);
}

TEST_CASE("a short loop within another gets no entry") {
  const auto inner_member = [](std::uint64_t rounds, bool is_entered_forwards) {
    Script script;
    const LocationId outer = script.new_location();
    const LocationId inner = script.new_location();
    const auto come_to_loop = [&](Guide& guide) {
      guide.ends_trace({.location = inner, .took_back_edge = true});
    };
    TraceProfile& around =
        script.record_root(outer, {.next = inner, .while_recording = come_to_loop});
    TraceProfile& loop = script.record_root(inner);
    TraceProfile& exit = script.record_bridge(loop, {.next = outer});
    around.goes_forward = is_entered_forwards;
    around.runs = exit.runs = 1000;
    loop.runs = 1000 * rounds;
    const RegionPlan plan = script.policy.plan_region(around);
    CHECK(member_for(plan, around)->is_entry);
    return *member_for(plan, loop);
  };
  const RegionPlan::Member nested = inner_member(10, true);
  CHECK(nested.is_nested);
  CHECK(nested.peels);
  CHECK_FALSE(nested.is_entry);
  CHECK(inner_member(100, true).is_entry);
  CHECK(inner_member(10, false).is_entry);
}

TEST_CASE("a loop of three rounds is peeled only if they call no guest code") {
  const auto peels = [](bool calls_guest) {
    Script script;
    TraceProfile& loop = script.record_root(script.new_location());
    script.record_bridge(loop, {.next = 0}).runs = 1000;
    loop.runs = 3000;
    loop.calls_guest = calls_guest;
    return member_for(script.policy.plan_region(loop), loop)->peels;
  };
  CHECK(peels(false));
  CHECK_FALSE(peels(true));
}

TEST_CASE("the usual path has a checkpoint too if it has a compromise") {
  Script script;
  TraceProfile& root = script.record_root(script.new_location());
  root.compromises.fields = {0x1000};
  script.run({&root}, millisecond,
             [&] { script.policy.count_write(0x1000, Fields::Cost::Nothing); });
  REQUIRE(script.regions.size() == 1);
  CHECK(script.regions[0].members[0].has_checkpoint);
}

TEST_CASE("samples take little of the run, and do not make tier 2 compile again") {
  Script script;
  TraceProfile& root = script.record_root(script.new_location());
  TraceProfile& bridge = script.record_bridge(root);
  script.run({&root, &bridge}, millisecond);
  const std::uint64_t while_warming = script.counted_runs;
  script.run({&root, &bridge}, 200 * millisecond);
  CHECK(script.regions.size() == 1);
  CHECK(script.counted_runs - while_warming > 20'000);
  CHECK(script.counted_runs - while_warming < 200'000);  // Of twenty million.
}

TEST_CASE("a bridge that tier 2 code leaves for does not seem to take every run") {
  Script script;
  TraceProfile& root = script.record_root(script.new_location(), two_guards);
  script.run({&root}, millisecond);
  REQUIRE(script.regions.size() == 1);
  CHECK(script.regions[0].members[0].failure_rates == std::vector<float>{0, 0});

  TraceProfile& bridge = script.record_bridge(root, {.next = script.new_location()});
  script.run({&root, &root, &root, &root, &root, &root, &root, &bridge}, 100 * millisecond);
  const RegionPlan plan = script.policy.plan_region(bridge);
  const RegionPlan::Member& member = *member_for(plan, root);
  CHECK(bridge.runs > root.runs / 8);
  CHECK(member.failure_rates[0] > 0.1F);
  CHECK(member.failure_rates[0] < 0.15F);
  CHECK(member.failure_rates[1] == 0);
  CHECK(member.peels);
}

TEST_CASE("a callee is inlined only if its code covers nearly every run") {
  const auto callees_with = [](std::uint64_t failures) {
    Script script;
    TraceProfile& loop = script.record_root(script.new_location(), two_guards);
    TraceProfile& end = script.record_bridge(loop, {.guards = {}, .next = 0});
    loop.may_be_inlined = end.may_be_inlined = end.returns = true;
    loop.runs = 50'000;
    end.runs = 10'000;
    loop.guards[1].failures = failures;
    TraceProfile& caller = script.record_root(script.new_location());
    caller.calls = {{.guard = 0, .callee = loop.tree->location}};
    return script.policy.plan_region(caller).callees.size();
  };
  CHECK(callees_with(10) == 1);
  CHECK(callees_with(100) == 0);
}

TEST_CASE("with tier=1 nothing is optimized") {
  Parameters parameters = unlimited();
  parameters.tier.value = 1;
  Script script(parameters);
  script.run({&script.record_root(script.new_location())}, 10 * millisecond);
  CHECK(script.regions.empty());
  CHECK(script.counted_runs == 1'000'000);
}

}  // namespace
}  // namespace weft::policy
