// `verify`, `lemming` and `stress` against planted faults.
#include <csignal>

#include "common.hpp"

namespace weft::test {
namespace {

const Ref wild = Ref::from_bits(0x7000'0000'0000'0000);

}  // namespace

TEST_CASE("verify names each planted fault before a collection trips on it", "[debugging]") {
  const Heap heap("verify");
  const Frame frame(1);
  Forgetful provider;
  const Ref dead = pin(cell(0));
  const Root root(pin(cell(1)));
  collect_all();
  const Ref old = root.get();
  const auto [plant, message] = GENERATE(table<int, const char*>({
      {0, "in slot 1, which is no object"},
      {1, "in slot 1, which is no object"},
      {2, "without the write barrier"},
      {3, "class index that is not in use"},
      {4, "impossible format"},
      {5, "size at"},
      {6, "remembered flag"},
      {7, "a free list leads to"},
      {8, "a frame or a root holds"},
      {9, "without note()"},
  }));
  using namespace detail::header;
  switch (plant) {
    case 0: initialize_slot(old, 1, wild); break;
    case 1: initialize_slot(old, 1, Ref::from_bits(old.bits() + 8)); break;
    case 2: initialize_slot(old, 1, cell(2)); break;
    case 3: allocate(5000, Format::Fixed, 1); break;
    case 4: allocate(cell_class, Format::Forwarder, 1); break;
    case 5: cell(2).store<std::uint8_t>(count_offset, 200); break;
    case 6: old.store(flags_offset, remembered_flag); break;
    case 7: initialize_slot(dead, 0, old); break;
    case 8: frame.set(0, dead); break;
    default: provider.value = cell(2); break;
  }
  CHECK_THROWS_AS(scavenge(), HeapCorruption);
  CHECK_THROWS_WITH(collect_all(), ContainsSubstring(message));
}

TEST_CASE("a lemming dies in the parent's place, whose heap stays as it was", "[debugging]") {
  const Heap heap("lemming");
  const Root root(cell(1));
  collect_all();
  const Root young(cell(2));
  const Ref address = young.get();

  initialize_slot(root.get(), 1, wild);
  CHECK_THROWS_WITH(collect_all(), ContainsSubstring("the lemming died of signal"));
  initialize_slot(root.get(), 1, cell(3));
  CHECK_THROWS_WITH(scavenge(), ContainsSubstring("the lemming found a fault"));
  CHECK(young.get() == address);

  write_barrier(root.get(), slot(root.get(), 1));
  collect_all();
  CHECK(sum_of_list(root.get()) == 4);
  CHECK(heap_statistics().full_collections == 2);
}

TEST_CASE("a lemming reports although the host ignores SIGCHLD", "[debugging]") {
  const auto before = std::signal(SIGCHLD, SIG_IGN);
  const Heap heap("lemming");
  const Root root(cell(1));
  CHECK_NOTHROW(collect_all());
  initialize_slot(root.get(), 1, wild);
  CHECK_THROWS_AS(collect_all(), HeapCorruption);
  std::signal(SIGCHLD, before);
}

TEST_CASE("stress collects at every safepoint, and exposes a stale reference", "[debugging]") {
  const Heap heap("stress,verify");
  const Frame frame(1);
  grow_list(frame.view(), 160);
  CHECK(heap_statistics().scavenges == 150);
  CHECK(heap_statistics().full_collections == 10);
  CHECK(sum_of_list(frame.get(0)) == 160 * 161 / 2);

  const Ref stale = cell(1);
  safepoint();
  CHECK(class_index(stale) != cell_class);
  frame.set(0, stale);
  CHECK_THROWS_AS(safepoint(), HeapCorruption);
}

}  // namespace weft::test
