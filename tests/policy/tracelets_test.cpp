// Warm code gets tracelets, and hot tracelets give way to traces.
#include "script.hpp"
#include "support/catch.hpp"

namespace weft::policy {
namespace {

Parameters with_tracelets() {
  Parameters parameters;
  parameters.budget.value = 100;
  return parameters;
}

/// Returns the runs after which it has given way.
std::uint64_t run_until_outgrown(Script& script, TraceProfile& tracelet) {
  REQUIRE(tracelet.is_tracelet);
  script.run({&tracelet}, 10 * millisecond);
  REQUIRE(script.removal_of(tracelet) == Removal::Outgrown);
  return tracelet.runs;
}

bool is_just_over(std::uint64_t runs, std::uint64_t threshold) {
  return runs >= threshold && runs <= threshold + (threshold / 8);
}

TEST_CASE("a location gets a tracelet first, and at its own threshold a trace") {
  Script script(with_tracelets());
  const auto [arrival, threshold] = GENERATE(
      table<Arrival, std::uint64_t>({{Arrival::BackEdge, 15'000}, {Arrival::Call, 50'000}}));
  const LocationId location = script.new_location();
  CHECK(script.arrivals_until_hot(location, arrival) == 400);
  CHECK(is_just_over(run_until_outgrown(script, script.record_root(location)), threshold));
  CHECK(script.arrivals_until_hot(location, arrival) == 1);
  CHECK_FALSE(script.record_root(location).is_tracelet);
}

TEST_CASE("a threshold under that of tracelets leads straight to a trace") {
  Parameters parameters = with_tracelets();
  parameters.threshold.value = 100;
  Script script(parameters);
  CHECK_FALSE(script.record_hot(script.new_location(), Arrival::BackEdge).is_tracelet);
  CHECK(script.record_hot(script.new_location(), Arrival::Call).is_tracelet);
}

TEST_CASE("a tracelet that is only lukewarm stays, and is never given to tier 2") {
  Script script(with_tracelets());
  TraceProfile& tracelet = script.record_hot(script.new_location(), Arrival::BackEdge);
  for (int epoch = 0; epoch < 20; ++epoch) {
    script.run({&tracelet}, 30'000);
    script.wait(250 * millisecond);
  }
  CHECK(tracelet.runs == 60'000);
  CHECK(script.removal_of(tracelet) == std::nullopt);
  CHECK(script.regions.empty());
}

TEST_CASE("a tracelet's bridges are tracelets, and go with it") {
  Script script(with_tracelets());
  TraceProfile& root = script.record_hot(script.new_location(), Arrival::BackEdge);
  CHECK(script.failures_until_bridge(root).first == 25);
  TraceProfile& bridge = script.record_bridge(root);
  CHECK(bridge.is_tracelet);
  script.run({&bridge}, millisecond);
  CHECK(script.removal_of(root) == Removal::Outgrown);
  CHECK(script.removal_of(bridge) == Removal::Outgrown);
}

TEST_CASE("a guard of a trace gets a tracelet, which gives way the sooner the commoner it is") {
  const auto runs_with_share = [](int one_in) {
    Script script(with_tracelets());
    const LocationId loop = script.new_location();
    run_until_outgrown(script, script.record_hot(loop, Arrival::BackEdge));
    TraceProfile& root = script.record_hot(loop, Arrival::BackEdge);
    TraceProfile& tracelet = script.record_bridge(root);
    REQUIRE(tracelet.is_tracelet);
    std::vector<TraceProfile*> paths(one_in, &root);
    paths.front() = &tracelet;
    script.run(paths, 10 * millisecond);
    REQUIRE(script.removal_of(tracelet) == Removal::Outgrown);
    for (const RegionPlan& plan : script.regions) {
      CHECK(plan.members.size() == 1);
    }
    CHECK_FALSE(script.record_bridge(root).is_tracelet);
    return tracelet.runs;
  };
  CHECK(runs_with_share(2) < 6000);
  CHECK(runs_with_share(30) > 6000);
}

TEST_CASE("a tracelet inlines nothing, and shares what follows a join") {
  Script script(with_tracelets());
  const LocationId join = script.new_location();
  const auto ends_at_join = [&] {
    bool ends = false;
    const auto arrive = [&](Guide& guide) {
      CHECK(guide.reason_to_call({.location = script.new_location()}) == CallReason::Tracelet);
      ends = guide.ends_trace({.location = join, .previous = guide.trace().tree->location});
    };
    script.record_hot(script.new_location(), Arrival::Call,
                      {.operations = 100, .while_recording = arrive});
    return ends;
  };
  CHECK_FALSE(ends_at_join());
  CHECK(ends_at_join());
}

TEST_CASE("a trace runs on through the tracelets that it replaces") {
  Script script(with_tracelets());
  const LocationId loop = script.new_location();
  const LocationId join = script.new_location();
  script.record_hot(join, Arrival::FromCompiledCode);
  bool ends = false;
  const Shape shape{
      .while_recording = [&](Guide& guide) { ends = guide.ends_trace({.location = join}); }};
  run_until_outgrown(script, script.record_hot(loop, Arrival::BackEdge, shape));
  CHECK(ends);
  script.record_hot(loop, Arrival::BackEdge, shape);
  CHECK_FALSE(ends);
}

}  // namespace
}  // namespace weft::policy
