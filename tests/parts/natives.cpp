#include <memory>
#include <set>
#include <vector>

#include "common.hpp"
#include "weft/native.hpp"

namespace weft::test {
namespace {

using Deaths = std::vector<std::int64_t>;

struct Mortal {
  Mortal(Deaths& log, std::int64_t number) : deaths(log), held(thing(number)) {}
  ~Mortal() { deaths.push_back(number_of(held.get())); }

  Deaths& deaths;
  Root held;  ///< Its destructor ends a registration, which no collection itself allows.
};

Ref mortal(Deaths& deaths, std::int64_t number) {
  return make_native(thing_class, std::make_unique<Mortal>(deaths, number), 1);
}

std::int64_t number_within(Ref owner) { return number_of(native_data<Mortal>(owner).held.get()); }

TEST_CASE("native data is destroyed when its owner dies, or with the heap", "[natives]") {
  Deaths deaths;
  {
    const Heap heap(GENERATE("verify", "verify,compactor=pig", "lemming"));
    const Frame frame(3);
    for (std::int64_t number = 0; number < 3; ++number) {
      frame.set(number, mortal(deaths, number));
    }
    mortal(deaths, 3);
    mortal(deaths, 4);
    scavenge();
    CHECK(deaths == Deaths{4, 3});
    collect_all();
    frame.set(1, nil());
    scavenge();
    CHECK(deaths.size() == 2);
    collect_all();
    CHECK(deaths == Deaths{4, 3, 1});
    mortal(deaths, 5);
  }
  CHECK(deaths == Deaths{4, 3, 1, 5, 2, 0});
}

TEST_CASE("a clone and a become keep native data alive", "[natives]") {
  Deaths deaths;
  const Heap heap("verify");
  const Frame frame(2);
  frame.set(0, clone(mortal(deaths, 0)));
  frame.set(1, mortal(deaths, 1));
  become(frame.get(0), frame.get(1));
  frame.set(0, nil());
  collect_all();
  CHECK(deaths == Deaths{1});
  CHECK(number_within(frame.get(1)) == 0);
}

TEST_CASE("a cycle through the slots of an owner dies", "[natives]") {
  Deaths deaths;
  const Heap heap;
  const Ref owner = mortal(deaths, 7);
  set_slot(owner, 1, owner);
  scavenge();
  CHECK(deaths == Deaths{7});
}

TEST_CASE("each native datum is destroyed once, and never early", "[natives]") {
  constexpr std::size_t slots = 50;
  constexpr std::int64_t count = 2000;
  Deaths deaths;
  RandomRun run;
  const Frame frame(slots);
  std::vector<std::int64_t> model(slots, -1);
  for (std::int64_t number = 0; number < count; ++number) {
    const std::size_t index = run.below(slots);
    REQUIRE((model[index] < 0 || number_within(frame.get(index)) == model[index]));
    frame.set(index, mortal(deaths, number));
    model[index] = number;
    if (run.below(4) == 0) {
      safepoint();
    }
  }
  collect_all();
  CHECK(deaths.size() == count - slots);
  std::set<std::int64_t> all(deaths.begin(), deaths.end());
  all.insert(model.begin(), model.end());
  CHECK(all.size() == count);
}

}  // namespace
}  // namespace weft::test
