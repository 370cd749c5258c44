#include <fstream>
#include <memory>
#include <optional>
#include <thread>
#include <vector>

#include "common.hpp"
#include "weft/guest_stack.hpp"
#include "weft/room.hpp"

namespace weft::test {
namespace {

Ref make_stack(std::function<Ref(Ref)> body) {
  return make_guest_stack(other_class, std::move(body));
}

/// Keeps the first value in a frame, and answers each later resume with it.
Ref keep(Ref first) {
  const Frame frame(1);
  frame.set(0, first);
  while (true) {
    suspend(frame.get(0));
  }
}

/// Returns a stack that waits with `value` in its frame.
Ref keeper_of(Ref value) {
  const Frame frame(2);
  frame.set(0, value);
  frame.set(1, make_stack(keep));
  resume(frame.get(1), frame.get(0));
  return frame.get(1);
}

Ref weak_holder(Ref value) {
  const Ref holder = allocate_weak(other_class, 1, 0);
  initialize_slot(holder, 0, value);
  return holder;
}

TEST_CASE("values pass to and from a guest stack", "[guest_stacks]") {
  const Heap heap("verify,stress," + each_compactor());
  const Root stack(make_stack([](Ref first) {
    const Frame list(1);
    for (Ref next = first; !next.is_null(); next = suspend(list.get(0))) {
      list.set(0, cell(number_of(next), list.get(0)));
      safepoint();
    }
    return cell(-1);
  }));
  const Frame own(1);
  for (std::int64_t i = 1; i <= 50; ++i) {
    own.set(0, cell(i, own.get(0)));
    safepoint();
    CHECK(sum_of_list(resume(stack.get(), own.get(0))) == i * (i + 1) / 2);
    CHECK(sum_of_list(own.get(0)) == i * (i + 1) / 2);
  }
  CHECK(guest_stack_count() == 1);
  CHECK(number_of(resume(stack.get(), Ref())) == -1);
  CHECK(has_ended(stack.get()));
  CHECK(guest_stack_count() == 0);
}

TEST_CASE("a stack that ends goes to its resumer, or else to the main stack", "[guest_stacks]") {
  const Heap heap("verify");
  const Root last(make_stack([](Ref value) { return cell(number_of(value) + 1); }));
  const Root first(make_stack([&last](Ref) {
    CHECK_FALSE(is_in_resumer_chain(Ref()));
    set_resumer(last.get());
    CHECK(is_in_resumer_chain(last.get()));
    collect_all();
    return cell(1);
  }));
  CHECK(number_of(transfer(first.get(), Ref())) == 2);
  CHECK(running_stack().is_null());
  CHECK(transfer(Ref(), box_integer(3)) == box_integer(3));
}

TEST_CASE("a switch that cannot be made is refused", "[guest_stacks]") {
  const Heap heap("verify");
  const Root ended(make_stack([](Ref value) {
    CHECK_THROWS_AS(resume(running_stack(), value), Refused);
    CHECK_THROWS_AS(resume(Ref(), value), Refused);
    CHECK_THROWS_AS(abandon(running_stack()), Refused);
    CHECK_THROWS_AS(set_resumer(running_stack()), Refused);
    return resume(make_stack([](Ref outer) {
                    CHECK_THROWS_AS(resume(outer, outer), Refused);
                    return outer;
                  }),
                  running_stack());
  }));
  resume(ended.get(), Ref());
  const Root waiting(keeper_of(cell(1)));  // It takes a number that an ended one had.
  for (const Ref unfit : {ended.get(), clone(waiting.get()), box_integer(0), cell(0), array(1)}) {
    CHECK_THROWS_AS(transfer(unfit, Ref()), Refused);
  }
  CHECK_THROWS_AS(become(waiting.get(), cell(0)), Refused);
  CHECK_THROWS_AS(suspend(Ref()), Refused);
  CHECK_THROWS_AS(set_resumer(waiting.get()), Refused);
  CHECK_THROWS_AS(make_guest_stack(forwarder_class, keep), Refused);
  CHECK_THROWS_AS(make_guest_stack(other_class, nullptr), Refused);
  CHECK_THROWS_AS(make_guest_stack(other_class, keep, 4096), Refused);
}

TEST_CASE("a stack stays on the thread that has started it", "[guest_stacks]") {
  const Heap heap(detached);
  std::optional<Root> stack;
  {
    const Heap::Entry entry(heap);
    stack.emplace(keeper_of(cell(1)));
  }
  bool is_refused = false;
  std::thread([&] {
    const Heap::Entry entry(heap);
    try {
      resume(stack->get(), Ref());
    } catch (const Refused&) {
      is_refused = true;
    }
    stack.reset();
    collect_all();
  }).join();
  CHECK(is_refused);
  const Heap::Entry entry(heap);
  CHECK(guest_stack_count() == 1);
  collect_all();
  CHECK(guest_stack_count() == 0);
}

TEST_CASE("each stack has its own exceptions in flight", "[guest_stacks]") {
  const Heap heap;
  struct Pausing {
    ~Pausing() { suspend(box_integer(std::uncaught_exceptions())); }
  };
  const Root stack(make_stack([](Ref) -> Ref {
    CHECK_FALSE(std::current_exception());
    try {
      const Pausing pausing;
      throw std::range_error("inner");
    } catch (...) {
      suspend(Ref());
      throw;
    }
  }));
  try {
    throw std::domain_error("outer");
  } catch (...) {
    CHECK(resume(stack.get(), Ref()) == box_integer(1));
    CHECK(std::uncaught_exceptions() == 0);
    CHECK_THROWS_AS(abandon(stack.get()), Refused);
    resume(stack.get(), Ref());
    CHECK_THROWS_AS(std::rethrow_exception(std::current_exception()), std::domain_error);
  }
  CHECK_THROWS_AS(resume(stack.get(), Ref()), std::range_error);
  CHECK(has_ended(stack.get()));
}

TEST_CASE("a become reaches the frames of a stack that waits", "[guest_stacks]") {
  const Heap heap("verify");
  const Root stack(keeper_of(cell(1)));
  if (GENERATE(false, true)) {
    collect_all();
  }
  const Ref kept = resume(stack.get(), Ref());
  become_forward(kept, cell(2));
  GENERATE(+[] {}, &scavenge, &collect_all)();
  pin(stack.get());
  const Ref seen = resume(stack.get(), Ref());
  CHECK_FALSE(is_forwarder(seen));
  CHECK(number_of(seen) == 2);
}

TEST_CASE("a scavenge skips the stacks that have not run", "[guest_stacks]") {
  const Heap heap("verify");
  std::optional<FrameView> lent;
  const Root stack(make_stack([&lent](Ref) {
    const Frame frame(1);
    lent = frame.view();
    return suspend(Ref());
  }));
  resume(stack.get(), Ref());
  collect_all();
  lent->set(0, cell(1));  // This is against the rules, for that very reason.
  CHECK_THROWS_WITH(verify_heap(),
                    ContainsSubstring("a waiting stack's frame was given the young"));
}

TEST_CASE("an unreachable stack is unwound and freed", "[guest_stacks]") {
  const Heap heap("verify," + each_compactor());
  const auto owned = std::make_shared<int>();
  std::int64_t seen_last = 0;
  struct Reader {
    ~Reader() { seen = number_of(frame.get(0)); }
    FrameView frame;
    std::int64_t& seen;
  };
  Root stack(make_stack([owned, &seen_last](Ref value) {
    const Frame frame(3);
    frame.set(0, value);
    frame.set(1, running_stack());
    frame.set(2, ephemeron(value, Ref()));
    const Root root(cell(0));
    const Reader reader{frame.view(), seen_last};
    try {
      return suspend(Ref());
    } catch (const StackAbandoned&) {
      collect_all();
      return suspend(Ref());  // This throws it again.
    }
  }));
  const Ref value = cell(7);
  const Root weak(weak_holder(value));
  resume(stack.get(), value);
  static_cast<void>(make_stack([owned](Ref first) { return first; }));
  collect_all();
  CHECK(guest_stack_count() == 1);
  CHECK(number_of(slot(weak.get(), 0)) == 7);

  stack.set(Ref());
  collect_all();
  CHECK(guest_stack_count() == 0);
  CHECK(owned.use_count() == 1);
  CHECK(seen_last == 7);
  CHECK(slot(weak.get(), 0) == nil());
  CHECK(next_to_mourn().is_null());
}

TEST_CASE("a stack lives through another's frames, and as a resumer", "[guest_stacks]") {
  const Heap heap("verify," + each_compactor());
  Root chain(cell(5));
  for (int i = 0; i < 100; ++i) {
    chain.set(keeper_of(chain.get()));
  }
  resume(make_stack([](Ref) {
           return resume(make_stack([](Ref) {
                           collect_all();
                           CHECK(guest_stack_count() == 102);
                           return Ref();
                         }),
                         Ref());
         }),
         Ref());
  for (int i = 0; i < 100; ++i) {
    chain.set(resume(chain.get(), Ref()));
  }
  CHECK(number_of(chain.get()) == 5);
}

TEST_CASE("stacks that are dropped do not pile up", "[guest_stacks]") {
  const Heap heap;
  std::size_t most = 0;
  for (int i = 0; i < 10'000; ++i) {
    keeper_of(Ref());
    safepoint();
    most = std::max(most, guest_stack_count());
  }
  CHECK(most < 1100);
}

TEST_CASE("stacks count against the heap's max", "[guest_stacks]") {
  const Heap heap("max=1M");
  std::vector<Root> stacks;
  const auto make = [] { return make_stack(keep); };
  while (stacks.size() < 128) {
    stacks.emplace_back(make());
  }
  CHECK_THROWS_AS(with_room(make), OutOfMemory);
  stacks.pop_back();
  CHECK_NOTHROW(with_room(make));
}

std::size_t count_mappings() {
  std::ifstream maps("/proc/self/maps");
  return std::count(std::istreambuf_iterator<char>(maps), {}, '\n');
}

TEST_CASE("100,000 stacks wait at once", "[many_guest_stacks]") {
  constexpr std::int64_t count = 100'000;
  const Heap heap;
  const Root all(array(count));
  for (std::int64_t i = 0; i < count; ++i) {
    const Ref stack = keeper_of(cell(i));
    set_element(all.get(), i, stack);
    safepoint();
  }
  CHECK(count_mappings() < 20'000);
  collect_all();
  std::int64_t sum = 0;
  for (std::int64_t i = 0; i < count; ++i) {
    sum += number_of(resume(element(all.get(), i), Ref()));
  }
  CHECK(sum == count * (count - 1) / 2);
}

std::int64_t recurse(std::int64_t depth, std::size_t slots) {
  check_guest_stack();
  const Frame frame(slots);
  return depth < 0 ? 0 : recurse(depth + 1, slots) + 1;
}

TEST_CASE("either part of a guest stack overflows by an exception", "[guest_stacks]") {
  const Heap heap("verify");
  const std::size_t slots = GENERATE(0, 200);
  CHECK(guest_stack_room() == SIZE_MAX);
  CHECK_THROWS_WITH(resume(make_stack([slots](Ref) { return box_integer(recurse(0, slots)); }), {}),
                    ContainsSubstring(slots == 0 ? "the calls need more" : "the frames need more"));
  CHECK(guest_stack_count() == 0);
}

}  // namespace
}  // namespace weft::test
