#include <stdexcept>
#include <vector>

#include "common.hpp"
#include "weft/list.hpp"

namespace weft::test {
namespace {

TEST_CASE("a list agrees with a vector", "[lists]") {
  RandomRun run;
  const Root list(make_list(run.below(3)));
  std::vector<std::int64_t> model;
  for (std::int64_t step = 0; step < 4000; ++step) {
    safepoint();
    const bool grows = model.empty() || run.below(100) < (step / 1000 % 2 == 0 ? 75U : 15U);
    const auto index = static_cast<std::ptrdiff_t>(run.below(model.size() + (grows ? 1 : 0)));
    const std::size_t kind = run.below(3);
    if (grows && kind == 0) {
      list_insert(list.get(), index, thing(step));
      model.insert(model.begin() + index, step);
    } else if (grows) {
      list_append(list.get(), thing(step));
      model.push_back(step);
    } else if (kind == 0) {
      list_set(list.get(), index, thing(step));
      model[index] = step;
    } else if (kind == 1) {
      REQUIRE(number_of(list_remove(list.get(), index)) == model[index]);
      model.erase(model.begin() + index);
    } else {
      REQUIRE(number_of(list_pop(list.get())) == model.back());
      model.pop_back();
    }
    std::vector<std::int64_t> found(list_size(list.get()));
    for (std::size_t each = 0; each < found.size(); ++each) {
      found[each] = number_of(list_at(list.get(), each));
    }
    REQUIRE(found == model);
  }
}

TEST_CASE("a list refuses an index that it lacks", "[lists]") {
  const Heap heap;
  const Ref list = make_list(8);
  CHECK_THROWS_AS(list_pop(list), std::out_of_range);
  list_append(list, nil());
  CHECK_THROWS_WITH(list_at(list, 1), "index 1 is out of range for a list of size 1");
  CHECK_THROWS_AS(list_set(list, SIZE_MAX, nil()), std::out_of_range);
  CHECK_THROWS_AS(list_insert(list, 2, nil()), std::out_of_range);
  CHECK_THROWS_AS(list_remove(list, 1), std::out_of_range);
  CHECK_THROWS_AS(make_list(SIZE_MAX), OutOfMemory);
  CHECK(list_size(list) == 1);
}

TEST_CASE("a list takes linear memory, and gives it back", "[lists]") {
  constexpr std::size_t count = 100'000;
  const Heap heap;
  const Root list(make_list());
  for (std::size_t index = 0; index < count; ++index) {
    list_append(list.get(), nil());
  }
  while (list_size(list.get()) > 0) {
    list_pop(list.get());
  }
  CHECK(heap_statistics().allocated_bytes < 6 * count * sizeof(Ref));
  CHECK(live_bytes() < 512);
}

}  // namespace
}  // namespace weft::test
