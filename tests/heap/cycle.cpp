// The collection of old space in steps, with the guest at work between them.
#include <algorithm>
#include <memory>

#include "common.hpp"
#include "weft/guest_stack.hpp"
#include "weft/list.hpp"
#include "weft/native.hpp"

namespace weft::test {
namespace {

/// Under `restless`, each scavenge takes a step. The cycle that is under way may keep what has died
/// since it began, so two are needed to be rid of that.
void run_cycles(std::uint64_t count = 2) {
  const std::uint64_t end = heap_statistics().full_collections + count;
  while (heap_statistics().full_collections < end) {
    scavenge();
  }
}

/// Leaves in slot 1 an old array that is marked and scanned, and the marker in the midst of a long
/// list. Cuts off the last cell, number 1, and returns it.
Ref last_cell_while_marking(const Frame& frame) {
  grow_list(frame.view(), 2000);
  frame.set(1, array(2));
  collect_all();
  scavenge();
  scavenge();
  Ref last = frame.get(0);
  while (number_of(last) != 2) {
    last = slot(last, 1);
  }
  const Ref taken = slot(last, 1);
  set_slot(last, 1, Ref());
  return taken;
}

}  // namespace

TEST_CASE("an object that moves behind the marker survives, but only by the barrier", "[cycle]") {
  const Heap heap("restless,verify");
  const Frame frame(2);
  const Ref moved = last_cell_while_marking(frame);
  initialize_slot(frame.get(1), 0, moved);
  CHECK_THROWS_WITH(verify_heap(), ContainsSubstring("got an unmarked object in slot 0"));
  write_barrier(frame.get(1), moved);
  run_cycles();
  CHECK(number_of(slot(frame.get(1), 0)) == 1);
}

TEST_CASE("a root that takes an object behind the marker must note it", "[cycle]") {
  const Heap heap("restless,verify");
  const Frame frame(2);
  Forgetful provider;
  // The marker comes to the providers last, and then to this one's list.
  Root list;
  grow_list(frame.view(), 2000);
  list.set(frame.get(0));
  frame.set(0, Ref());
  collect_all();
  scavenge();
  scavenge();
  Ref last = list.get();
  while (number_of(last) != 2) {
    last = slot(last, 1);
  }
  provider.value = slot(last, 1);
  set_slot(last, 1, Ref());
  CHECK_THROWS_WITH(verify_heap(), ContainsSubstring("took the unmarked"));
  provider.registration.note(provider.value);
  run_cycles();
  CHECK(number_of(provider.value) == 1);
}

TEST_CASE("a marked object that changes its class keeps the new one", "[cycle]") {
  const Heap heap("restless,verify");
  const Frame frame(2);
  const ClassIndex index = register_class(last_cell_while_marking(frame));
  change_class(frame.get(1), index);
  run_cycles();
  CHECK(number_of(class_at(index)) == 1);
}

TEST_CASE("cycles alone find all that is dead, and nothing else", "[cycle]") {
  const Heap heap("restless,verify");
  enum : std::size_t { Kept, Weak, Live, Dead, Ballast, Count };
  const Frame frame(Count);
  grow_list(frame.view().from(Ballast), 500);
  frame.set(Kept, cell(1));
  Root dying(cell(2));
  Root key(cell(3));
  frame.set(Weak, allocate_weak(array_class, 2, 0));
  set_slot(frame.get(Weak), 0, frame.get(Kept));
  set_slot(frame.get(Weak), 1, dying.get());
  frame.set(Live, ephemeron(frame.get(Kept), cell(4)));
  frame.set(Dead, ephemeron(key.get(), cell(5)));
  const ClassIndex index = register_class(dying.get());
  const auto token = std::make_shared<int>();
  Root native(make_native(other_class, std::make_unique<std::shared_ptr<int>>(token)));
  Root stack(make_guest_stack(other_class, [token](Ref) {
    const Frame own(1);
    own.set(0, cell(6));
    while (true) {
      suspend(slot(own.get(0), 0));
    }
    return Ref();
  }));
  resume(stack.get(), Ref());
  run_cycles(4);
  CHECK(resume(stack.get(), Ref()) == box_integer(6));
  CHECK(token.use_count() == 3);
  CHECK(next_to_mourn().is_null());

  for (Root* root : {&dying, &key, &native, &stack}) {
    root->set(Ref());
  }
  run_cycles();
  CHECK(token.use_count() == 1);
  CHECK(guest_stack_count() == 0);
  CHECK(class_at(index).is_null());
  CHECK(slot(frame.get(Weak), 0) == frame.get(Kept));
  CHECK(slot(frame.get(Weak), 1) == nil());
  CHECK(next_to_mourn() == frame.get(Dead));
  CHECK(next_to_mourn().is_null());
  CHECK(number_of(slot(frame.get(Live), 1)) == 4);
  CHECK(number_of(slot(frame.get(Dead), 1)) == 5);
  CHECK(all_instances(cell_class).size() == 500 + 4);
}

TEST_CASE("objects that pass between guest stacks survive every phase", "[cycle]") {
  const Heap heap("restless,verify,eden=16K");
  constexpr std::size_t stacks = 5;
  const Frame frame(stacks + 2);
  grow_list(frame.view().from(stacks + 1), 300);
  for (std::size_t i = 0; i < stacks; ++i) {
    frame.set(i, make_guest_stack(other_class, [](Ref given) {
                const Frame own(1);
                own.set(0, cell(1));
                while (true) {
                  const Ref held = own.get(0);
                  own.set(0, given);
                  given = suspend(held);
                }
                return Ref();
              }));
  }
  frame.set(stacks, cell(1));
  for (std::size_t round = 0; round < 1500; ++round) {
    frame.set(stacks, resume(frame.get(round * round % stacks), frame.get(stacks)));
    scavenge();
    REQUIRE(number_of(frame.get(stacks)) == 1);
  }
  CHECK(heap_statistics().full_collections > 10);
}

TEST_CASE("a long list keeps what is shifted along it", "[cycle]") {
  const Heap heap("restless,verify,eden=16K");
  const Root list(make_list());
  for (int i = 0; i < 1500; ++i) {
    list_insert(list.get(), 0, cell(i));
    if (i % 8 == 0) {
      scavenge();
    }
  }
  for (int i = 0; i < 1500; ++i) {
    REQUIRE(number_of(list_at(list.get(), i)) == 1499 - i);
  }
}

TEST_CASE("steps empty fragmented memory, and leave no forwarder", "[cycle]") {
  const Heap heap("eden=256K");
  constexpr std::size_t count = 400'000;
  const Frame frame(2);
  frame.set(0, array(count));
  for (std::size_t i = 0; i < count; ++i) {
    set_element(frame.get(0), i, cell(i));
    safepoint();
  }
  const Ref pinned = pin(element(frame.get(0), count / 2));
  collect_all();
  for (std::size_t i = 0; i < count; ++i) {
    if (i % 8 != 0) {
      set_element(frame.get(0), i, Ref());
    }
  }
  // These fit into none of the holes.
  const HeapStatistics before = heap_statistics();
  while (heap_statistics().full_collections < before.full_collections + 3) {
    frame.set(1, array(10'000));
    safepoint();
  }
  CHECK(heap_statistics().steps > before.steps + 6);
  CHECK(heap_statistics().evacuated_bytes > count / 8 * 24 / 2);
  CHECK(element(frame.get(0), count / 2) == pinned);
  std::size_t intact = 0;
  for (std::size_t i = 0; i < count; i += 8) {
    intact += slot(element(frame.get(0), i), 0) == box_integer(i) ? 1 : 0;
  }
  CHECK(intact == count / 8);
  verify_heap();
}

TEST_CASE("replacing all that is alive takes many steps, and bounded memory", "[cycle]") {
  const Heap heap("eden=256K");
  constexpr std::size_t lists = 1000;
  constexpr std::size_t live = lists * 1000 * 24;
  const Frame frame(2);
  frame.set(1, array(lists));
  std::size_t peak = 0;
  for (std::size_t i = 0; i < 6 * lists; ++i) {
    frame.set(0, Ref());
    grow_list(frame.view(), 1000);
    set_element(frame.get(1), i * 7 % lists, frame.get(0));
    peak = std::max(peak, heap_statistics().old_bytes + heap_statistics().free_bytes);
  }
  CHECK(peak < 2 * live);
  CHECK(heap_statistics().full_collections > 4);
  CHECK(heap_statistics().steps > 5 * heap_statistics().full_collections);
  for (std::size_t i = 0; i < lists; ++i) {
    REQUIRE(sum_of_list(element(frame.get(1), i)) == 1000 * 1001 / 2);
  }
}

TEST_CASE("what always survives is not copied, until it no longer does", "[cycle]") {
  const Heap heap;
  const Frame frame(1);
  constexpr std::int64_t links = 4'000'000;
  grow_list(frame.view(), links);
  verify_heap();
  CHECK(heap_statistics().allocated_bytes == 24 * links);
  CHECK(heap_statistics().pretenured_bytes > 24 * links / 2);
  const auto make_garbage = [] {
    for (int i = 0; i < 5'000'000; ++i) {
      cell(i);
      safepoint();
    }
    return heap_statistics().pretenured_bytes;
  };
  const std::uint64_t pretenured = make_garbage();
  CHECK(make_garbage() == pretenured);
  CHECK(sum_of_list(frame.get(0)) == links * (links + 1) / 2);
}

}  // namespace weft::test
