// Where traces end, what they inline and what they fold, and how those verdicts lapse.
#include "script.hpp"
#include "support/catch.hpp"

namespace weft::policy {
namespace {

/// Records a trace from a new location, and returns what `question` has found out on the way.
template <class Question>
auto ask(Script& script, const Question& question) {
  decltype(question(std::declval<Guide&>())) result{};
  script.record_root(script.new_location(),
                     {.while_recording = [&](Guide& guide) { result = question(guide); }});
  return result;
}

TEST_CASE("only two traces run on through a join, but those that have gone do not count") {
  Script script;
  const LocationId join = script.new_location();
  TraceProfile* last = nullptr;
  const auto ends_at_join = [&] {
    bool ends = false;
    const auto arrive = [&](Guide& guide) {
      ends = guide.ends_trace({.location = join, .previous = guide.trace().tree->location});
    };
    TraceProfile& root =
        script.record_root(script.new_location(), {.operations = 100, .while_recording = arrive});
    last = ends ? last : &root;
    return ends;
  };
  CHECK_FALSE(ends_at_join());
  CHECK_FALSE(ends_at_join());
  CHECK(ends_at_join());
  script.remove(*last, Removal::Cold);
  CHECK_FALSE(ends_at_join());
}

TEST_CASE("a trace ends at a back edge, and at a location that has a tree") {
  Script script;
  const LocationId plain = script.new_location();
  const auto ends_at = [&](Visit visit) {
    return ask(script, [&](Guide& guide) { return guide.ends_trace(visit); });
  };
  CHECK(ends_at({.location = script.new_location(), .took_back_edge = true}));
  CHECK_FALSE(ends_at({.location = plain}));
  script.record_root(plain);
  CHECK(ends_at({.location = plain}));
}

TEST_CASE("a function with many paths is called, counting those behind its joins") {
  Script script;
  const LocationId entry = script.new_location();
  const LocationId join = script.new_location();
  const auto add_paths = [&](LocationId location, LocationId next) {
    const Shape shape{.guards = std::vector(7, GuardKind::Condition), .next = next};
    TraceProfile& root = script.record_root(location, shape);
    for (std::size_t count = 0; count < shape.guards.size(); ++count) {
      script.record_bridge(root, {.next = next});
    }
    return ask(script, [&](Guide& guide) { return guide.reason_to_call({.location = entry}); });
  };
  CHECK(add_paths(entry, join) == std::nullopt);
  CHECK(add_paths(join, 0) == CallReason::TooLarge);
}

TEST_CASE(
    "the largest callee of a long trace is called for a while, and for longer after a relapse") {
  Script script;
  const LocationId small = script.new_location();
  const LocationId large = script.new_location();
  const auto reason_to_call = [&](LocationId function) {
    script.policy.count_ticks(function, Arrival::Call);
    return ask(script, [&](Guide& guide) { return guide.reason_to_call({.location = function}); });
  };
  const auto seconds_served = [&] {
    CHECK(ask(script, [&](Guide& guide) {
            return guide.blame_for_length({{small, 10}, {large, 900}});
          }) == large);
    int seconds = 0;
    for (; reason_to_call(large) == CallReason::TooLarge; ++seconds) {
      CHECK(reason_to_call(small) == std::nullopt);
      script.wait(1000 * millisecond);
    }
    return seconds;
  };
  CHECK(seconds_served() == 4);
  CHECK(seconds_served() == 8);
}

TEST_CASE("only a few bridges run on through a join of an inlined function, in each context") {
  Script script;
  const LocationId function = script.new_location();
  const LocationId join = script.new_location();
  std::optional<CallReason> reason;
  const auto within = [&](std::size_t context) {
    return Shape{.operations = 200, .while_recording = [&, context](Guide& guide) {
                   reason = guide.reason_to_call(
                       {.location = join, .function = function, .depth = 1, .context = context});
                 }};
  };
  TraceProfile* last = &script.record_root(script.new_location());
  for (int count = 0; count < 10; ++count) {  // Those that have gone do not count.
    script.remove(script.record_bridge(*last, within(1)), Removal::Cold);
  }
  for (int count = 0; count < 5; ++count) {
    last = &script.record_bridge(*last, within(1));
    CHECK(reason == std::nullopt);
  }
  last = &script.record_bridge(*last, within(1));
  CHECK(reason == CallReason::Join);
  script.record_bridge(*last, within(2));
  CHECK(reason == std::nullopt);
}

TEST_CASE("recursion is inlined once") {
  Script script;
  const LocationId function = script.new_location();
  const auto reason_at = [&](std::size_t activations) {
    return ask(script, [&](Guide& guide) {
      return guide.reason_to_call({.location = function, .activations = activations});
    });
  };
  CHECK(reason_at(1) == std::nullopt);
  CHECK(reason_at(2) == CallReason::Recursion);
}

TEST_CASE("a field stops folding after many costly writes in a short time") {
  constexpr FieldId field = 0x1000;
  Script script;
  const auto folds = [&](bool is_new) {
    return ask(script, [&](Guide& guide) { return guide.may_fold(field, is_new); });
  };
  const auto write = [&](int times, Fields::Cost cost, Nanoseconds apart) {
    for (int count = 0; count < times; ++count) {
      script.policy.count_write(field, cost);
      script.wait(apart);
    }
  };
  write(100, Fields::Cost::Nothing, 0);
  write(100, Fields::Cost::Code, 1000 * millisecond);
  CHECK(folds(false));
  write(16, Fields::Cost::Code, 0);
  CHECK_FALSE(folds(false));

  SECTION("but another object at its address folds") { CHECK(folds(true)); }
  SECTION("until nothing has been heard of it for long") {
    script.wait(10'000 * millisecond);
    CHECK(folds(false));
  }
}

}  // namespace
}  // namespace weft::policy
