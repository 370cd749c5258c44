// VMs that each have a runtime and a heap, and are entered, left and moved as one.
#include <optional>
#include <thread>

#include "heap_guest.hpp"
#include "support/catch.hpp"
#include "vm.h"

namespace {

constexpr std::int64_t steps = 5000;

class Machine {
 public:
  explicit Machine(std::int64_t step) {
    const weft::Heap::Entry entry(heap);
    step_.emplace(weft::allocate_with(weft::first_language_class, weft::box_integer(step)));
  }

  /// The collection moves the object that traces have folded, and the next object takes its place.
  std::int64_t run() {
    const weft::Runtime::Entry in_runtime(runtime);
    const weft::Heap::Entry in_heap(heap);
    const std::int64_t sum = add_in_boxes(*step_, steps);
    weft::scavenge();
    return sum;
  }

  const weft::Runtime runtime{weft::detached, VM_EAGER};
  const weft::Heap heap{weft::detached};

 private:
  std::optional<weft::QuasiImmutableRoot> step_;
};

}  // namespace

TEST_CASE("two VMs with heaps take turns, and keep their code") {
  auto first = std::make_unique<Machine>(2);
  Machine second(3);
  for (int round = 0; round < 3; ++round) {
    CHECK(first->run() == 2 * steps);
    const weft::Runtime::Entry in_runtime(first->runtime);
    const weft::Heap::Entry in_heap(first->heap);
    CHECK(second.run() == 3 * steps);
    CHECK(first->run() == 2 * steps);
    weft::verify_heap();
  }
  for (const Machine* each : {first.get(), &second}) {
    CHECK(each->runtime.statistics().tier2_units > 0);
    CHECK(each->runtime.statistics().invalidations == 0);
  }
  first.reset();
  CHECK(second.run() == 3 * steps);
  CHECK_THROWS_AS(weft::scavenge(), std::logic_error);
}

TEST_CASE("a runtime drops its constants if it has missed a collection") {
  Machine machine(2);
  machine.run();
  {
    const weft::Heap::Entry entry(machine.heap);
    weft::collect_all();
  }
  CHECK(machine.run() == 2 * steps);
  CHECK(machine.runtime.statistics().invalidations > 0);
}

TEST_CASE("a VM with a heap moves to another thread, and back") {
  Machine machine(2);
  for (int round = 0; round < 2; ++round) {
    const std::uint64_t units = machine.runtime.statistics().tier2_units;
    std::int64_t sum = 0;
    std::thread([&] { sum = machine.run(); }).join();
    CHECK(sum == 2 * steps);
    CHECK(machine.run() == 2 * steps);
    CHECK(machine.runtime.statistics().tier2_units >= units + 2);
  }
}

TEST_CASE("an interrupt waits for its own heap") {
  const weft::Heap lasting;
  const weft::Heap detached(weft::detached);
  detached.interrupt();
  CHECK(!weft::safepoint());
  {
    const weft::Heap::Entry entry(detached);
    CHECK(weft::safepoint());
    lasting.interrupt();
    CHECK(!weft::safepoint());
  }
  CHECK(weft::safepoint());
}

TEST_CASE("a heap refuses an entry that it cannot serve") {
  const weft::Heap lasting;
  CHECK_THROWS_WITH(weft::Heap::Entry(lasting), ContainsSubstring("weft::detached"));
  const weft::Heap detached(weft::detached);
  const weft::Heap::Entry entry(detached);
  std::thread([&] { CHECK_THROWS_AS(weft::Heap::Entry(detached), weft::RuntimeInUse); }).join();
}
