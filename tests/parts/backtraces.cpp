#include <array>
#include <vector>

#include "common.hpp"
#include "weft/backtrace.hpp"
#include "weft/guest_stack.hpp"

namespace weft::test {
namespace {

using Numbers = std::vector<std::int64_t>;

constexpr std::array<std::int64_t, 4> places = {10, 11, 12, 13};

/// Each activation's position, and the number in its first slot.
Numbers summary_of(const Backtrace& backtrace) {
  Numbers found;
  for (const Caller& caller : backtrace) {
    found.push_back(*caller.position<std::int64_t>());
    found.push_back(number_of(caller.get(0)));
  }
  return found;
}

/// Runs `body` under an activation that holds `thing(number)` and waits at `places[number]`.
template <class Body>
void call(std::int64_t number, Body body) {
  const ActivationFrame frame(2);
  frame.set(0, thing(number));
  const CallSite site(frame.view(), &places.at(number));
  body();
}

TEST_CASE("a backtrace lists the activations that are in a call", "[backtraces]") {
  const Heap heap("stress,verify");
  CHECK(!Backtrace().innermost());
  call(0, [] {
    const ActivationFrame idle(3);
    const Frame plain(3);
    plain.set(0, box_character(U'\xFFFFFFFF'));
    plain.set(1, box_integer(-1));
    plain.set(2, box_float(-0.1));
    call(1, [] {
      collect_all();
      CHECK(summary_of(Backtrace()) == Numbers{11, 1, 10, 0});
    });
    CHECK(summary_of(Backtrace()) == Numbers{10, 0});
  });
}

TEST_CASE("a caller follows its activation from one call to the next", "[backtraces]") {
  const Heap heap("stress,verify");
  const ActivationFrame frame(1);
  Caller kept;
  {
    const CallSite site(frame.view(), &places[2]);
    kept = Backtrace().innermost();
  }
  CHECK(kept.identity() == frame.view().identity());
  CHECK(kept.position<std::int64_t>() == nullptr);
  const CallSite site(frame.view(), &places[3]);
  CHECK(kept.position<std::int64_t>() == &places[3]);
  kept.set(0, thing(5));
  safepoint();
  CHECK(number_of(frame.get(0)) == 5);
}

TEST_CASE("a backtrace goes on in the resumer, and reaches a stack that waits", "[backtraces]") {
  const Heap heap("verify");
  const Root stack(make_guest_stack(thing_class + 1, [](Ref) {
    call(2, [] {
      CHECK(summary_of(Backtrace()) == Numbers{12, 2, 11, 1});
      suspend(nil());
      CHECK(summary_of(Backtrace()) == Numbers{12, 8});
    });
    return nil();
  }));
  CHECK(summary_of(Backtrace(stack.get())).empty());
  call(1, [&] { resume(stack.get(), nil()); });
  collect_all();
  CHECK(summary_of(Backtrace(stack.get())) == Numbers{12, 2});

  const Caller waiting = Backtrace(stack.get()).innermost();
  const Root seven(thing(7));
  const Root before(waiting.get(0));
  become_forward(before.get(), seven.get());
  CHECK(summary_of(Backtrace(stack.get())) == Numbers{12, 7});

  collect_all();
  waiting.set(0, thing(8));  // Only this slot leads to the young object.
  scavenge();
  resume(stack.get(), nil());
  CHECK(summary_of(Backtrace(stack.get())).empty());
}

TEST_CASE("a backtrace ends although the resumers form a ring", "[backtraces]") {
  const Heap heap;
  const Root first(make_guest_stack(thing_class + 1, [](Ref) {
    const Root second(
        make_guest_stack(thing_class + 1, [](Ref resumer) { return transfer(resumer, nil()); }));
    resume(second.get(), running_stack());
    set_resumer(second.get());
    call(3, [] { CHECK(summary_of(Backtrace()).size() <= 4); });
    return transfer(Ref(), nil());
  }));
  transfer(first.get(), nil());
  CHECK(guest_stack_count() == 2);
}

}  // namespace
}  // namespace weft::test
