// Costs that must follow the guest's work, and not the size of what it leaves alone.
#include <csignal>

#include "common.hpp"
#include "weft/guest_stack.hpp"

namespace weft::test {
namespace {

template <class Action>
std::uint64_t slots_scanned_by(Action action) {
  const std::uint64_t before = heap_statistics().scanned_slots;
  action();
  return heap_statistics().scanned_slots - before;
}

/// The test framework has a handler of its own, which the heap would respect.
class DefaultFaultHandling {
 public:
  DefaultFaultHandling() {
    const struct sigaction by_default{};
    sigaction(SIGSEGV, &by_default, &before_);
  }
  DefaultFaultHandling(const DefaultFaultHandling&) = delete;
  DefaultFaultHandling& operator=(const DefaultFaultHandling&) = delete;
  ~DefaultFaultHandling() { sigaction(SIGSEGV, &before_, nullptr); }

 private:
  struct sigaction before_{};
};

}  // namespace

TEST_CASE("a store into a long array has only its card scanned", "[growth]") {
  const Heap heap("verify");
  constexpr std::size_t count = 100'000;
  const bool is_weak = GENERATE(false, true);
  const Root all(is_weak ? allocate_weak(array_class, count, 3) : array(count));
  collect_all();
  const Root kept(cell(1));
  for (const std::size_t index : {std::size_t{2}, std::size_t{3}, count / 2, count - 1}) {
    set_slot(all.get(), index, index == count / 2 ? kept.get() : cell(2));
  }
  CHECK(heap_statistics().remembered == 3);
  CHECK(slots_scanned_by(scavenge) <= 3 * 64);
  CHECK(slots_scanned_by(scavenge) <= 3 * 64);
  CHECK(heap_statistics().remembered == 0);
  CHECK(number_of(slot(all.get(), 2)) == 2);
  CHECK(slot(all.get(), count / 2) == kept.get());
  CHECK((slot(all.get(), 3) == nil()) == is_weak);
  CHECK((slot(all.get(), count - 1) == nil()) == is_weak);
}

TEST_CASE("an array that is written all over is remembered whole", "[growth]") {
  const Heap heap("verify");
  const Root all(array(10'000));
  collect_all();
  for (int i = 0; i < 10'000; ++i) {
    set_element(all.get(), i, cell(i));
  }
  CHECK(heap_statistics().remembered < 20);
  CHECK(slots_scanned_by(scavenge) < 10'010);
  scavenge();
  CHECK(number_of(element(all.get(), 9999)) == 9999);
}

TEST_CASE("a guest that only writes is stopped before it has written too much", "[growth]") {
  const Heap heap;
  constexpr std::size_t count = 300'000;
  const Frame frame(1);
  grow_list(frame.view(), count);
  collect_all();
  const Ref young = cell(0);
  for (Ref link = frame.get(0); !link.is_null(); link = slot(link, 1)) {
    set_slot(link, 0, young);
  }
  safepoint();
  CHECK(slot(frame.get(0), 0) != young);
}

TEST_CASE("following a chain of forwarders shortens it", "[growth]") {
  const Heap heap("verify");
  const Root holder(cell(0, cell(1)));
  const Frame frame(2);
  frame.set(0, slot(holder.get(), 1));
  frame.set(1, cell(2));
  if (GENERATE(false, true)) {
    collect_all();
  }
  for (int i = 0; i < 101; ++i) {
    become(frame.get(0), frame.get(1));
  }
  const Ref first = slot(holder.get(), 1);
  CHECK(follow(first) == frame.get(0));
  CHECK(slot(first, 0) == frame.get(0));
  scavenge();
  CHECK(number_of(slot(holder.get(), 1)) == 2);
}

TEST_CASE("frames that are left alone are not scanned, yet any may be written", "[seals]") {
  const DefaultFaultHandling handling;
  const bool is_sealed = GENERATE(true, false);
  const Heap heap(is_sealed ? "" : "unsealed");
  constexpr std::size_t count = 200'000;
  const Frame frame(count);
  for (std::size_t i = 0; i < count; i += 100) {
    frame.set(i, cell(i));
  }
  for (int i = 0; i < 10; ++i) {
    scavenge();
  }
  CHECK((slots_scanned_by(scavenge) < count / 20) == is_sealed);

  frame.set(7, cell(7));
  CHECK((slots_scanned_by(scavenge) < count / 20) == is_sealed);
  verify_heap();
  {
    const Heap newer;
    frame.set(count / 2 + 1, box_integer(1));
  }
  collect_all();
  CHECK(number_of(frame.get(7)) == 7);
  CHECK(number_of(frame.get(count / 2)) == count / 2);
}

TEST_CASE("a guest stack has seals too, and catches up with becomes behind them", "[seals]") {
  const DefaultFaultHandling handling;
  const Heap heap;
  constexpr std::size_t count = 100'000;
  const Root held(cell(1));
  const Root stack(make_guest_stack(other_class, [](Ref given) {
    const Frame frame(count);
    frame.set(count / 2, given);
    while (true) {
      for (int i = 0; i < 40; ++i) {
        become(cell(0), cell(0));
        scavenge();
      }
      CHECK(slots_scanned_by(scavenge) < count / 10);
      suspend(slot(frame.get(count / 2), 0));
    }
    return Ref();
  }));
  CHECK(resume(stack.get(), held.get()) == box_integer(1));
  for (const int others : {0, 1000}) {
    become(held.get(), cell(others));
    for (int i = 0; i < others; ++i) {
      become(cell(0), cell(0));
    }
    CHECK(resume(stack.get(), Ref()) == box_integer(others));
  }
  abandon(stack.get());
}

TEST_CASE("a become finds its objects in a deep stack without reading all of it", "[seals]") {
  const DefaultFaultHandling handling;
  const Heap heap(GENERATE("", "restless"));
  constexpr std::size_t count = 200'000;
  const Frame frame(count);
  for (std::size_t i = 0; i < count; i += 100) {
    frame.set(i, cell(i));
  }
  for (std::size_t round = 0; round < 6; ++round) {
    for (int i = 0; i < 40; ++i) {
      become(cell(0), cell(0));
    }
    const std::size_t low = 100 * round;
    const std::size_t high = count / 2 + low;
    CHECK(slots_scanned_by([&] { become(frame.get(low), frame.get(high)); }) < count / 10);
    CHECK(slot(frame.get(low), 0) == box_integer(high));
    CHECK(slot(frame.get(high), 0) == box_integer(low));
    for (int i = 0; i < 30; ++i) {
      scavenge();
    }
    verify_heap();
  }
}

}  // namespace weft::test
