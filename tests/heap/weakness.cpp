// Weak slots and ephemerons.
#include <algorithm>
#include <numeric>
#include <random>

#include "common.hpp"

namespace weft::test {
namespace {

std::size_t mourn_all() {
  std::size_t count = 0;
  while (!next_to_mourn().is_null()) {
    ++count;
  }
  return count;
}

}  // namespace

TEST_CASE("a weak slot reads nil once its referent has died", "[weakness]") {
  const Heap heap("verify");
  const Root weak(allocate_weak(array_class, 5, 1));
  if (GENERATE(false, true)) {
    collect_all();
  }
  set_nil(cell(0));
  const Root kept(cell(2));
  const Ref forwarded = cell(4);
  int next = 0;
  for (const Ref value : {cell(1), kept.get(), cell(3), forwarded, box_integer(5)}) {
    set_slot(weak.get(), next++, value);
  }
  become_forward(forwarded, kept.get());
  each_collection()();
  CHECK(number_of(slot(weak.get(), 0)) == 1);
  CHECK(slot(weak.get(), 1) == kept.get());
  CHECK(slot(weak.get(), 2) == nil());
  CHECK(slot(weak.get(), 3) == kept.get());
  CHECK(slot(weak.get(), 4) == box_integer(5));
  CHECK_THROWS_AS(allocate_weak(array_class, 100, 32), Refused);
  CHECK_THROWS_AS(allocate_weak(array_class, 1, 2), Refused);
}

TEST_CASE("an ephemeron fires once its key is reachable only through it", "[weakness]") {
  const Heap heap("verify");
  const auto collect = each_collection();
  Root key(cell(1));
  const Root entry(ephemeron(key.get(), cell(2, key.get())));
  const Root immortal(ephemeron(box_integer(1), Ref()));
  ephemeron(cell(3), Ref());  // Unreachable, so it never fires.
  collect();
  CHECK(mourn_all() == 0);
  key.set(Ref());
  collect();
  CHECK(next_to_mourn() == entry.get());
  CHECK(sum_of_list(slot(entry.get(), 1)) == 3);
  collect_all();
  CHECK(mourn_all() == 0);
  CHECK(number_of(slot(entry.get(), 0)) == 1);
}

TEST_CASE("a chain of ephemerons lives and fires as one, in any order", "[weakness]") {
  const Heap heap("verify,eden=16M");
  const auto collect = each_collection();
  constexpr std::size_t links = 50'000;
  std::vector<std::size_t> indices(links);
  std::iota(indices.begin(), indices.end(), 0);
  std::ranges::shuffle(indices, std::mt19937(1));
  const Root table(array(links));
  Root head(cell(0));
  for (const std::size_t index : indices) {
    const Ref value = head.get();
    head.set(cell(0));
    set_slot(table.get(), index, ephemeron(head.get(), value));
  }
  collect();
  CHECK(mourn_all() == 0);
  head.set(Ref());
  collect();
  CHECK(mourn_all() == links);
}

TEST_CASE("a fired ephemeron waits through compactions, and is mourned once", "[weakness]") {
  const Heap heap("verify," + each_compactor());
  const Frame ballast(4);
  for (std::size_t i = 0; i < 4; ++i) {
    ballast.set(i, array(100'000));
  }
  Root entry(ephemeron(cell(1), cell(2)));
  each_collection()();
  entry.set(Ref());
  for (std::size_t i = 0; i < 4; ++i) {
    ballast.set(i, Ref());
    scavenge();
    collect_all();
  }
  const Ref mourned = next_to_mourn();
  REQUIRE(mourned.is_object());
  CHECK(number_of(slot(mourned, 0)) == 1);
  CHECK(number_of(slot(mourned, 1)) == 2);
  CHECK(mourn_all() == 0);
}

}  // namespace weft::test
