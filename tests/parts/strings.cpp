#include <map>
#include <stdexcept>

#include "common.hpp"
#include "weft/string_table.hpp"

namespace weft::test {
namespace {

/// Short texts of few letters are often equal. The letters include zero, which pads a string.
std::string random_text(RandomRun& run) {
  std::string text(run.below(4) == 0 ? run.below(40) : run.below(4), '\0');
  for (char& each : text) {
    each = "\0a\xff"[run.below(3)];
  }
  return text;
}

TEST_CASE("strings agree with those of C++", "[strings]") {
  RandomRun run;
  const Root builder(make_string_builder());
  std::string built;
  for (int step = 0; step < 1000; ++step) {
    safepoint();
    const std::string a = random_text(run);
    const std::string b = random_text(run);
    const Ref left = make_string(a);
    const Ref right = make_string(b);
    REQUIRE(string_size(left) == a.size());
    REQUIRE(strings_equal(left, right) == (a == b));
    REQUIRE((compare_strings(left, right) <=> 0) == (a <=> b));
    REQUIRE((string_hash(left) == string_hash(right)) == (a == b));
    REQUIRE(string_text(concatenate(left, right)) == a + b);
    REQUIRE(string_hash(concatenate(left, right)) == string_hash(make_string(a + b)));
    const std::size_t first = run.below(a.size() + 1);
    REQUIRE(string_text(substring(left, first, b.size())) == a.substr(first, b.size()));
    REQUIRE((first == a.size() || string_at(left, first) == static_cast<std::uint8_t>(a[first])));
    append_string(builder.get(), left);
    append_text(builder.get(), b);
    built += a + b;
    REQUIRE(string_text(build_string(builder.get())) == built);
  }
}

TEST_CASE("a string refuses an index that it lacks", "[strings]") {
  const Heap heap;
  CHECK_THROWS_AS(string_at(make_string("ab"), 2), std::out_of_range);
  CHECK_THROWS_AS(substring(make_string("ab"), 3, 0), std::out_of_range);
  CHECK(string_text(substring(make_string("ab"), 1, SIZE_MAX)) == "b");
  CHECK(string_size(build_string(make_string_builder())) == 0);
}

TEST_CASE("building a string takes linear memory", "[strings]") {
  constexpr std::size_t count = 100'000;
  const Heap heap;
  const Ref builder = make_string_builder();
  for (std::size_t index = 0; index < count; ++index) {
    append_text(builder, "x");
  }
  CHECK(string_size(build_string(builder)) == count);
  CHECK(heap_statistics().allocated_bytes < 5 * count);
}

TEST_CASE("a table has one string for each text that is alive", "[strings]") {
  RandomRun run;
  set_nil(thing(0));
  StringTable table;
  std::map<std::string, Root> held;
  for (int step = 0; step < 3000; ++step) {
    safepoint();
    const std::string text = random_text(run);
    const Ref interned = table.intern(make_string(text));
    REQUIRE(string_text(interned) == text);
    REQUIRE(held.try_emplace(text, interned).first->second.get() == interned);
    if (run.below(3) == 0) {
      held.erase(text);
    }
  }
}

TEST_CASE("a table keeps no string alive, and no room for the dead", "[strings]") {
  const Heap heap("eden=16K");
  StringTable table;
  for (int number = 0; number < 100'000; ++number) {
    table.intern(make_string(std::to_string(number)));
    safepoint();
  }
  CHECK(live_bytes() < 100'000);
  CHECK(all_instances(string_class).empty());
}

}  // namespace
}  // namespace weft::test
