// Scavenging, tenuring, compaction, segments and safepoints.
#include <algorithm>
#include <csignal>
#include <thread>

#include "common.hpp"

namespace weft::test {

TEST_CASE("allocation requests a collection, and only a safepoint runs it", "[collection]") {
  const Heap heap("verify,eden=16K");
  const Frame frame(1);
  for (int i = 1; i <= 2000; ++i) {
    frame.set(0, cell(i, frame.get(0)));
  }
  CHECK(heap_statistics().scavenges == 0);
  CHECK(heap_statistics().allocated_bytes == 2000 * 24);
  CHECK(heap_statistics().remembered == 2000 - (16 * 1024 / 24));
  safepoint();
  safepoint();
  CHECK(heap_statistics().scavenges == 1);
  CHECK(sum_of_list(frame.get(0)) == 2000 * 2001 / 2);
}

TEST_CASE("an object is tenured at its second scavenge, or when survivors crowd", "[collection]") {
  const Heap heap("verify,eden=48K");
  const Frame frame(1);
  grow_list(frame.view(), 10);
  cell(0);
  scavenge();
  CHECK(heap_statistics().young_bytes == 240);
  scavenge();
  CHECK(heap_statistics().young_bytes == 0);
  CHECK(heap_statistics().tenured_bytes == 240);
  grow_list(frame.view(), 1500);
  scavenge();
  CHECK(heap_statistics().young_bytes == 24 * 1024);
  CHECK(heap_statistics().old_bytes == (1510 * 24) - (24 * 1024));
}

TEST_CASE("eden grows while much survives, and shrinks again", "[collection]") {
  const Heap heap("pause=100000");
  const Frame frame(1);
  for (int i = 1; i <= 3'000'000; ++i) {
    frame.set(0, cell(i, frame.get(0)));
    cell(0);
    safepoint();
  }
  CHECK(heap_statistics().eden_bytes > 4 * megabyte);
  for (int i = 0; i < 5'000'000; ++i) {
    cell(i);
    safepoint();
  }
  CHECK(heap_statistics().eden_bytes == 4 * megabyte);
  verify_heap();
  CHECK(sum_of_list(frame.get(0)) == 3'000'000L * 3'000'001 / 2);
}

TEST_CASE("a new object in a tenured closure's variable survives", "[collection]") {
  const Heap heap("verify");
  const Root closure(array(2));
  collect_all();
  set_slot(closure.get(), 0, box_integer(1));
  CHECK(heap_statistics().remembered == 0);
  set_slot(closure.get(), 0, cell(5));
  set_slot(closure.get(), 1, cell(6));
  for (const std::size_t remembered : {1, 1, 0}) {
    CHECK(heap_statistics().remembered == remembered);
    scavenge();
    CHECK(number_of(slot(closure.get(), 0)) == 5);
  }
}

TEST_CASE("an immediate that looks like a young address is left alone", "[collection]") {
  const Heap heap("verify");
  const Ref lookalike = Ref::from_bits(cell(1).bits() | integer_class);
  const Root holder(cell(2, lookalike));
  each_collection()();
  CHECK(slot(holder.get(), 1) == lookalike);
}

TEST_CASE("a list of ten million links is collected", "[collection]") {
  const Heap heap(each_compactor());
  constexpr std::int64_t links = 10'000'000;
  const Frame frame(2);
  frame.set(1, array(1'000'000));
  grow_list(frame.view(), links);
  frame.set(1, Ref());
  collect_all();
  CHECK(sum_of_list(frame.get(0)) == links * (links + 1) / 2);
  CHECK(heap_statistics().old_bytes == 24 * links);
  frame.set(0, Ref());
  collect_all();
  CHECK(heap_statistics().old_bytes == 0);
  CHECK(heap_statistics().free_bytes < 40 * megabyte);
}

TEST_CASE("compaction gathers the free space, and sliding keeps the order", "[collection]") {
  const std::string compactor = each_compactor();
  const Heap heap("verify," + compactor);
  constexpr std::size_t count = 20'000;
  const Root all(array(count));
  for (std::size_t i = 0; i < count; ++i) {
    set_slot(all.get(), i, cell(i));
  }
  collect_all();
  for (std::size_t i = 0; i < count; i += 2) {
    set_slot(all.get(), i, Ref());
  }
  collect_all();
  std::vector<std::uint64_t> addresses;
  for (std::size_t i = 1; i < count; i += 2) {
    addresses.push_back(slot(all.get(), i).bits());
  }
  CHECK(std::ranges::is_sorted(addresses) == (compactor == "compactor=slide"));
  CHECK(heap_statistics().free_bytes - heap_statistics().largest_free_bytes < 100);
}

TEST_CASE("memory under a pinned object is given back, bridged and used again", "[collection]") {
  const Heap heap("verify,eden=64K," + each_compactor());
  const Frame frame(4);
  for (const std::size_t i : {0, 2}) {
    frame.set(i, allocate_bytes(other_class, 20 * megabyte));
    frame.set(i + 1, pin(allocate_bytes(other_class, 3 * megabyte)));
  }
  const Ref pinned = frame.get(3);
  frame.set(0, Ref());
  frame.set(2, Ref());
  collect_all();
  CHECK(heap_statistics().segments == 3);
  CHECK(heap_statistics().free_bytes < 10 * megabyte);
  CHECK(all_objects().size() == 2);

  grow_list(frame.view(), 10'000);
  for (int i = 0; i < 45; ++i) {
    frame.set(2, cell(0, frame.get(2)));
    set_slot(frame.get(2), 0, allocate_bytes(other_class, megabyte));
  }
  CHECK(heap_statistics().segments == 1);
  collect_all();
  CHECK(frame.get(3) == pinned);
  CHECK(sum_of_list(frame.get(0)) == 10'000 * 10'001 / 2);
}

TEST_CASE("an interrupt reaches one safepoint, from a signal or a thread", "[collection]") {
  const Heap heap(GENERATE("", "stress"));
  CHECK_FALSE(safepoint());
  const auto before = std::signal(SIGUSR1, [](int) { interrupt(); });
  std::raise(SIGUSR1);
  std::signal(SIGUSR1, before);
  scavenge();
  CHECK(safepoint());
  CHECK_FALSE(safepoint());
  std::thread([&] { heap.interrupt(); }).join();
  CHECK(safepoint());
}

TEST_CASE("an older heap may be read while a newer one serves", "[collection]") {
  const Heap outer("verify");
  const Root holder(allocate_with(first_language_class, nil()));
  collect_all();
  set_slot(holder.get(), 0, cell(7));
  {
    const Heap inner("eden=16K,verify");
    const Root copy(allocate_with(first_language_class, nil()));
    collect_all();
    set_slot(copy.get(), 0, cell(number_of(slot(holder.get(), 0))));
    scavenge();
    CHECK(number_of(slot(copy.get(), 0)) == 7);
    CHECK_THROWS_AS(become(copy.get(), holder.get()), Refused);
    CHECK_THROWS_AS(pin(holder.get()), Refused);
    CHECK_THROWS_AS(register_class(holder.get()), Refused);
  }
  scavenge();
  CHECK(number_of(slot(holder.get(), 0)) == 7);
}

TEST_CASE("heaps nest, and each thread has its own", "[collection]") {
  const Heap outer("verify");
  set_nil(cell(9));
  const Frame frame(1);
  frame.set(0, cell(1));
  const auto use_another = [] {
    const Heap inner("eden=16K");
    const Frame list(1);
    grow_list(list.view(), 10'000);
    return sum_of_list(list.get(0));
  };
  CHECK(use_another() == 10'000 * 10'001 / 2);
  std::int64_t sum = 0;
  std::thread([&] { sum = use_another(); }).join();
  CHECK(sum == 10'000 * 10'001 / 2);
  CHECK(heap_statistics().scavenges == 0);
  collect_all();
  CHECK(number_of(frame.get(0)) == 1);
  CHECK(number_of(nil()) == 9);
}

}  // namespace weft::test
