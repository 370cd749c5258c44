#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "common.hpp"
#include "weft/dictionary.hpp"
#include "weft/singletons.hpp"

namespace weft::test {
namespace {

/// Makes the key with this number anew, as one of four kinds. Objects come from `things`.
Ref key_for(std::size_t number, FrameView things) {
  switch (number % 4) {
    case 0: return box_integer(static_cast<std::int64_t>(number) << 32);
    case 1: return make_string("key number " + std::to_string(number));
    case 2: return box_float(1e300 * static_cast<double>(number));
    default: return things.get(number);
  }
}

TEST_CASE("a dictionary agrees with a list of pairs", "[dictionaries]") {
  constexpr std::size_t key_count = 200;
  RandomRun run;
  const Frame things(key_count);
  for (std::size_t number = 0; number < key_count; ++number) {
    things.set(number, thing(0));
  }
  const Root table(make_dictionary());
  std::vector<std::pair<std::size_t, std::int64_t>> model;
  for (std::int64_t step = 0; step < 5000; ++step) {
    safepoint();
    const std::size_t number = run.below(key_count);
    const Ref key = key_for(number, things.view());
    const auto known = std::ranges::find(model, number, &decltype(model)::value_type::first);
    REQUIRE((dictionary_find(table.get(), key) != no_entry) == (known != model.end()));
    // Phases of growing and of emptying take turns.
    if (run.below(100) < (step / 1250 % 2 == 0 ? 25U : 98U)) {
      REQUIRE(dictionary_remove(table.get(), key) == (known != model.end()));
      std::erase_if(model, [&](const auto& entry) { return entry.first == number; });
    } else {
      dictionary_set(table.get(), key, thing(step));
      (known != model.end() ? *known : model.emplace_back(number, 0)).second = step;
    }
    REQUIRE(dictionary_size(table.get()) == model.size());
    std::size_t position = dictionary_next(table.get(), 0);
    bool is_same = true;
    for (const auto& [each, value] : model) {
      is_same = is_same && position != no_entry &&
                position == dictionary_find(table.get(), key_for(each, things.view())) &&
                position == dictionary_find(table.get(), dictionary_key(table.get(), position)) &&
                number_of(dictionary_value(table.get(), position)) == value;
      position = dictionary_next(table.get(), position + 1);
    }
    REQUIRE(is_same);
    REQUIRE(position == no_entry);
  }
}

TEST_CASE("keys of different kinds differ", "[dictionaries]") {
  const Heap heap;
  const Ref table = make_dictionary();
  const std::vector<Ref> keys = {
      Ref(),          the_nil(),       the_false(),    box_integer(0),  box_character(0),
      box_float(0.0), box_float(-0.0), box_float(NAN), make_string(""), make_string({"\0", 1}),
      table};
  for (const Ref key : keys) {
    CHECK(dictionary_get(table, key, the_true()) == the_true());
    dictionary_set(table, key, key);
  }
  CHECK(dictionary_size(table) == keys.size());
  for (const Ref key : keys) {
    CHECK(dictionary_get(table, key, the_true()) == key);
  }
}

TEST_CASE("only a change of the keys changes the version", "[dictionaries]") {
  const Heap heap;
  const Ref table = make_dictionary();
  dictionary_set(table, box_integer(1), nil());
  const std::size_t version = dictionary_version(table);
  dictionary_set(table, box_integer(1), the_true());
  dictionary_remove(table, box_integer(2));
  CHECK(dictionary_version(table) == version);
  dictionary_remove(table, box_integer(1));
  dictionary_set(table, box_integer(1), nil());
  CHECK(dictionary_version(table) != version);
}

TEST_CASE("removed keys do not pile up", "[dictionaries]") {
  constexpr std::int64_t count = 300'000;
  const Heap heap;
  const Root table(make_dictionary());
  for (std::int64_t key = 0; key < count; ++key) {
    dictionary_set(table.get(), box_integer(key), nil());
  }
  // Each of these two loops would be quadratic if it had to step over what was removed.
  for (std::int64_t round = 0; round < count; ++round) {
    dictionary_remove(table.get(), box_integer(count - 1));
    dictionary_set(table.get(), box_integer(count - 1), nil());
  }
  std::int64_t in_order = 0;
  while (dictionary_size(table.get()) > 1) {
    const Ref oldest = dictionary_key(table.get(), dictionary_next(table.get(), 0));
    in_order += oldest == box_integer(in_order) ? 1 : 0;
    dictionary_remove(table.get(), oldest);
  }
  CHECK(in_order == count - 1);
  CHECK(live_bytes() < 1024);
  for (std::int64_t key = 0; key < count; ++key) {
    dictionary_set(table.get(), box_integer(-key), nil());
    dictionary_remove(table.get(), box_integer(-key));
  }
  CHECK(live_bytes() < 1024);
}

TEST_CASE("a dictionary that cannot grow stays whole", "[dictionaries]") {
  const Heap heap("max=1M");
  const Ref table = make_dictionary();
  std::int64_t added = 0;
  const auto fill = [&] {
    for (;; ++added) {
      dictionary_set(table, box_integer(added), box_integer(added));
    }
  };
  CHECK_THROWS_AS(fill(), OutOfMemory);
  CHECK(dictionary_size(table) == static_cast<std::size_t>(added));
  CHECK(dictionary_get(table, box_integer(added - 1), nil()) == box_integer(added - 1));
  CHECK(dictionary_find(table, box_integer(added)) == no_entry);
}

}  // namespace
}  // namespace weft::test
