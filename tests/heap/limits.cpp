// Bad options, absurd sizes, and running out of memory.
#include <cstdlib>

#include "common.hpp"
#include "weft/room.hpp"

namespace weft::test {

TEST_CASE("a bad option is named", "[limits]") {
  const auto [options, message] = GENERATE(table<const char*, const char*>({
      {"edn=4M", "--heap: unknown option 'edn'"},
      {"eden", "'eden' needs a value"},
      {"eden=4X", "'eden' takes a size from 16K to 1G, not '4X'"},
      {"eden=M", "not 'M'"},
      {"eden=0", "not '0'"},
      {"max=-1G", "not '-1G'"},
      {"max=17179869185G", "'max' takes a size"},
      {"compactor=cow", "pig or slide, not 'cow'"},
      {"pause=0", "'pause' takes milliseconds from 1 to 100000, not '0'"},
      {"pause=5ms", "not '5ms'"},
      {"verify=1", "'verify' takes no value"},
  }));
  CHECK_THROWS_AS(Heap(options), OptionError);
  CHECK_THROWS_WITH(Heap(options), ContainsSubstring(message));
}

TEST_CASE("the flag wins over WEFT_HEAP", "[limits]") {
  setenv("WEFT_HEAP", "max=2m, stack=4K", 1);
  const Heap heap("max=3M");
  setenv("WEFT_HEAP", "nonsense", 1);
  CHECK_THROWS_WITH(Heap(), ContainsSubstring("WEFT_HEAP: unknown option"));
  unsetenv("WEFT_HEAP");
  CHECK_THROWS_WITH(array(megabyte), ContainsSubstring("max=3M"));
  CHECK_THROWS_WITH(Frame(513), ContainsSubstring("stack=4K"));
}

TEST_CASE("with no heap, the error says so", "[limits]") {
  CHECK_THROWS_WITH(Frame(1), ContainsSubstring("no weft::Heap"));
  CHECK_THROWS_WITH(Root(), ContainsSubstring("no weft::Heap"));
  CHECK_THROWS_WITH(collect_all(), ContainsSubstring("no weft::Heap"));
  CHECK_FALSE(safepoint());
}

TEST_CASE("an absurd size is refused at once", "[limits]") {
  const Heap heap("max=16M");
  for (const std::size_t count : {SIZE_MAX, SIZE_MAX - 6, SIZE_MAX / 8, 1UL << 61, 17 * megabyte}) {
    CHECK_THROWS_AS(array(count), OutOfMemory);
    CHECK_THROWS_AS(allocate_words(other_class, count), OutOfMemory);
    CHECK_THROWS_AS(allocate_bytes(other_class, count), OutOfMemory);
    CHECK_THROWS_AS(Frame(count * 2), StackOverflow);
  }
  CHECK(heap_statistics().allocated_bytes == 0);
  verify_heap();
}

TEST_CASE("garbage does not count against max", "[limits]") {
  const Heap heap("max=8M");
  Root latest;
  for (int i = 0; i < 20; ++i) {
    latest.set(allocate_bytes(other_class, 7 * megabyte));
    safepoint();
  }
  CHECK(heap_statistics().old_bytes < 8 * megabyte);
}

TEST_CASE("with_room collects the garbage in its way, and keeps its values", "[limits]") {
  const Heap heap("verify,max=8M,eden=64K");
  const auto wrap = [](Ref content) {
    const Ref holder = array(7 * megabyte / sizeof(Ref));
    initialize_element(holder, 0, content);
    return holder;
  };
  wrap(nil());
  wrap(nil());
  CHECK_THROWS_AS(wrap(nil()), OutOfMemory);
  CHECK(heap_statistics().full_collections == 0);
  for (int i = 0; i < 10; ++i) {
    CHECK(number_of(element(with_room(wrap, cell(i)), 0)) == i);
  }
  CHECK(heap_statistics().full_collections == 5);

  const Root first(with_room(wrap, nil()));
  const Root second(with_room(wrap, nil()));
  CHECK_THROWS_AS(with_room(wrap, nil()), OutOfMemory);
}

TEST_CASE("large garbage leaves memory for modest objects", "[limits]") {
  const Heap heap("max=8M,eden=64K");
  const auto fill = [] {
    while (true) {
      allocate_bytes(other_class, 300'000);
    }
  };
  CHECK_THROWS_AS(fill(), OutOfMemory);
  for (int i = 0; i < 3; ++i) {
    CHECK_NOTHROW(array(32'000));
  }
}

TEST_CASE("require_room measures against max", "[limits]") {
  const Heap heap("max=8M");
  const Root kept(allocate_bytes(other_class, 3 * megabyte));
  allocate_bytes(other_class, 3 * megabyte);
  CHECK_THROWS_WITH(require_room(4 * megabyte), ContainsSubstring("max=8M"));
  CHECK_NOTHROW(with_room([] { require_room(4 * megabyte); }));
  CHECK_THROWS_AS(with_room([] { require_room(6 * megabyte); }), OutOfMemory);
  CHECK_THROWS_AS(require_room(SIZE_MAX), OutOfMemory);
}

TEST_CASE("a program can catch passing max, handle it, and go on", "[limits]") {
  const Heap heap("max=4M,eden=256K," + each_compactor());
  const Frame frame(2);
  for (int round = 0; round < 3; ++round) {
    CHECK_THROWS_AS(grow_list(frame.view(), 1'000'000), OutOfMemory);
    CHECK(heap_statistics().old_bytes > 4 * megabyte);
    CHECK(heap_statistics().old_bytes < 5 * megabyte);
    verify_heap();
    const std::int64_t length = number_of(frame.get(0));
    CHECK(sum_of_list(frame.get(0)) == length * (length + 1) / 2);

    CHECK_NOTHROW(grow_list(frame.view().from(1), 30'000));  // The handler's own work.
    frame.set(0, Ref());
    frame.set(1, Ref());
    collect_all();
  }
}

TEST_CASE("a program that ignores the errors stops growing", "[limits]") {
  const Heap heap("max=1M,eden=16K");
  const Frame frame(1);
  for (int round = 0; round < 30; ++round) {
    CHECK_THROWS_AS(grow_list(frame.view(), 1'000'000), OutOfMemory);
  }
  CHECK(heap_statistics().old_bytes < 4 * megabyte);
  interrupt();
  CHECK_THROWS_AS(safepoint(), OutOfMemory);
  frame.set(0, Ref());
  CHECK(safepoint());
}

TEST_CASE("handlers that leak get less memory, and at last none", "[limits]") {
  const Heap heap("max=64M,eden=64K");
  const Frame frame(1);
  int handled = 0;
  while (true) {
    try {
      frame.set(0, allocate_with(cell_class, allocate_bytes(other_class, 4000), frame.get(0)));
      safepoint();
    } catch (const HeapExhausted&) {
      break;
    } catch (const OutOfMemory&) {
      ++handled;
    }
  }
  CHECK(handled > 50);
  CHECK(handled < 70);
  CHECK(heap_statistics().old_bytes < 140 * megabyte);
  CHECK_NOTHROW(grow_list(frame.view(), 10));
}

TEST_CASE("a full stack zone leaves the frames below intact", "[limits]") {
  const Heap heap("verify,stack=4K");
  const Frame frame(500);
  frame.set(499, cell(1));
  CHECK_THROWS_AS(Frame(13), StackOverflow);
  const Frame last(12);
  collect_all();
  CHECK(number_of(frame.get(499)) == 1);
}

}  // namespace weft::test
