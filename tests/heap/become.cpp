// Become, following forwarders, and pinning.
#include <array>

#include "common.hpp"

namespace weft::test {

TEST_CASE("become updates frames at once and slots later; variables keep hashes", "[become]") {
  const Heap heap("verify");
  const Frame frame(3);
  frame.set(0, cell(1));
  frame.set(1, cell(2));
  frame.set(2, cell(0, frame.get(0)));
  if (GENERATE(false, true)) {
    collect_all();
  }
  const std::array hashes{identity_hash(frame.get(0)), identity_hash(frame.get(1))};
  become(frame.get(0), frame.get(1));
  CHECK(slot(frame.get(0), 0) == box_integer(2));
  CHECK(slot(frame.get(1), 0) == box_integer(1));
  CHECK(hashes == std::array{identity_hash(frame.get(0)), identity_hash(frame.get(1))});
  const Ref stale = slot(frame.get(2), 1);
  CHECK(class_index(stale) == forwarder_class);
  CHECK(follow(stale) == frame.get(0));
  CHECK(identity_hash(stale) == hashes[0]);
  collect_all();
  CHECK(slot(frame.get(2), 1) == frame.get(0));
  CHECK(heap_statistics().old_bytes == 3 * 24);
}

TEST_CASE("a one-way become copies the hash on request", "[become]") {
  const Heap heap("verify");
  const bool copy_hash = GENERATE(false, true);
  const Root from(cell(1));
  const Root to(cell(2));
  const std::array hashes{identity_hash(to.get()), identity_hash(from.get())};
  become_forward(from.get(), to.get(), copy_hash);
  CHECK(from.get() == to.get());
  CHECK(identity_hash(to.get()) == hashes[copy_hash]);
}

TEST_CASE("a failed primitive finds its new argument, down to its accessor depth", "[become]") {
  const Heap heap("verify");
  const Frame frame(2);
  const Root holder(cell(0, array(3)));
  const Ref large = array(500);
  set_slot(large, 0, cell(1, cell(2)));
  set_slot(large, 1, large);
  become_forward(slot(slot(large, 0), 1), cell(3));
  become(slot(holder.get(), 1), large);

  const FrameView arguments = frame.view().from(1);
  arguments.set(0, slot(holder.get(), 1));
  CHECK(format(arguments.get(0)) == Format::Forwarder);
  CHECK(follow_arguments(arguments, 1, 0));
  CHECK(slot_count(arguments.get(0)) == 500);
  CHECK_FALSE(follow_arguments(arguments, 1, 0));
  CHECK(follow_arguments(arguments, 1, 1));
  CHECK(is_forwarder(slot(slot(arguments.get(0), 0), 1)));
  CHECK(follow_arguments(arguments, 1, 2));
  CHECK(slot(slot(slot(arguments.get(0), 0), 1), 0) == box_integer(3));
  follow_arguments(arguments, 1, SIZE_MAX);
  CHECK_FALSE(follow_arguments(arguments, 1, SIZE_MAX));

  CHECK(follow_slot(holder.get(), 1) == arguments.get(0));
  CHECK(slot(holder.get(), 1) == arguments.get(0));
  CHECK_THROWS_AS(follow_slot(holder.get(), 2), Refused);
}

TEST_CASE("an old array's forwarder to a young object survives scavenges", "[become]") {
  const Heap heap("verify");
  const Root holder(cell(0, cell(1)));
  collect_all();
  for (int number = 2; number < 6; ++number) {
    become_forward(slot(holder.get(), 1), cell(number));
    scavenge();
    CHECK(number_of(slot(holder.get(), 1)) == number);
  }
}

TEST_CASE("an empty array becomes one of 25 MB, or nothing changes", "[become]") {
  const bool has_room = GENERATE(true, false);
  const Heap heap(has_room ? "verify" : "verify,max=25M,eden=64K");
  const std::size_t count = 25'000'000 / 8;
  const Root small(array(0));
  const Root large(array(count));
  if (has_room) {
    become(small.get(), large.get());
  } else {
    array(count);
    CHECK_THROWS_AS(become(small.get(), large.get()), OutOfMemory);
  }
  collect_all();
  CHECK(slot_count(small.get()) == (has_room ? count : 0));
  CHECK(slot_count(large.get()) == (has_room ? 0 : count));
}

TEST_CASE("a refused become changes nothing", "[become]") {
  const Heap heap("verify");
  set_nil(cell(0));
  const Ref pinned = pin(cell(0));
  const Ref a = cell(1);
  const Ref b = cell(2);
  const Ref c = cell(3);
  const std::uint64_t allocated = heap_statistics().allocated_bytes;
  for (const Ref bad : {box_integer(1), box_float(1), Ref(), nil(), pinned, a}) {
    const std::array first{a, c};
    const std::array second{b, bad};
    CHECK_THROWS_AS(become(first, second), Refused);
    CHECK_THROWS_AS(become_forward(first, second), Refused);
    CHECK_THROWS_AS(become_forward(second, first), Refused);
  }
  CHECK_THROWS_AS(become(std::array{a, b}, std::array{c}), Refused);
  CHECK_THROWS_AS(become_forward(std::array{a, a}, std::array{b, c}), Refused);
  CHECK_THROWS_AS(become_forward(std::array{a, b}, std::array{b, a}), Refused);
  become(a, a);
  become_forward(b, b);
  CHECK_FALSE((is_forwarder(a) || is_forwarder(b) || is_forwarder(c)));
  CHECK(heap_statistics().allocated_bytes == allocated);
}

TEST_CASE("a class that is forwarded keeps its instances", "[become]") {
  const Heap heap("verify");
  const ClassIndex index = register_class(cell(1));
  const Root instance(allocate(index, Format::Empty, 0));
  if (GENERATE(false, true)) {
    collect_all();
  }
  become_forward(class_at(index), cell(2));
  each_collection()();
  CHECK(number_of(class_at(index)) == 2);
  CHECK(register_class(class_at(index)) == index);
}

TEST_CASE("a pinned object stays put, but not alive", "[become]") {
  const Heap heap("verify," + each_compactor());
  Root ballast(array(100'000));
  Root object(cell(1, cell(2)));
  const std::uint32_t hash = identity_hash(object.get());
  const Ref address = pin(object.get());
  ballast.set(Ref());
  scavenge();
  collect_all();
  CHECK(object.get() == address);
  CHECK(pin(address) == address);
  CHECK(identity_hash(address) == hash);
  CHECK(sum_of_list(address) == 3);

  unpin(address);
  CHECK_FALSE(is_pinned(address));
  collect_all();
  CHECK(object.get() != address);

  CHECK(is_pinned(pin(object.get())));
  object.set(Ref());
  collect_all();
  CHECK(all_objects().empty());
  CHECK_THROWS_AS(pin(box_integer(1)), Refused);
}

TEST_CASE("pinning nil does no harm", "[become]") {
  const Heap heap("verify," + each_compactor());
  set_nil(cell(0));
  const Root holder(array(1));
  const Ref address = pin(nil());
  CHECK(slot(holder.get(), 0) == address);
  collect_all();
  CHECK(nil() == address);
  CHECK(slot(holder.get(), 0) == address);
}

}  // namespace weft::test
