// Compiled code that switches between guest stacks, and waits on them.
#include <weft/guest_stack.hpp>

#include "repeat.hpp"

namespace tests::guest_stacks {
namespace {

using namespace weft;

constexpr ClassIndex cell_class = first_language_class;
constexpr ClassIndex stack_class = first_language_class + 1;

Ref cell(int64_t number) { return allocate_with(cell_class, box_integer(number)); }
int64_t number_in(Ref object) { return unbox_integer(slot(object, 0)); }

struct Shared {
  QuasiImmutable<int64_t> scale = 1;
  int64_t live_locals = 0;
};

struct Counted {
  explicit Counted(int64_t& total) : count(++total) {}
  Counted(const Counted&) = delete;
  Counted& operator=(const Counted&) = delete;
  ~Counted() { --count; }

  int64_t& count;
};

/// In each round it yields a new object, which it keeps in a frame and reads again afterwards.
Ref make_generator(Shared& shared) {
  return make_guest_stack(stack_class, [&shared](Ref) {
    return cell(repeat_on(&shared, [](Shared& each, int64_t round) {
      const Counted local(each.live_locals);
      const Frame frame(1);
      frame.set(0, cell(round * each.scale));
      safepoint();
      const int64_t sent = number_in(suspend(frame.get(0)));
      return sent + number_in(frame.get(0)) + each.scale;
    }));
  });
}

TEST_CASE("compiled loops switch while objects move and become, and code is thrown away") {
  const char* options = GENERATE("eden=1M", "eden=16K,stress,verify");
  const Observed observed = check_modes([options] {
    const Heap heap(options);
    Shared shared;
    const Root generator(make_generator(shared));
    const int64_t sum = repeat_on(&shared, [&generator](Shared& each, int64_t round) {
      const Frame frame(2);
      frame.set(0, cell(round));
      frame.set(1, resume(generator.get(), frame.get(0)));
      if (round % 100 == 50) {
        each.scale.set(round);
        become_forward(frame.get(1), cell(-round));
      }
      safepoint();
      return number_in(frame.get(0)) + number_in(frame.get(1));
    });
    return sum + number_in(resume(generator.get(), cell(0)));
  });
  CHECK(observed.statistics.invalidations > 0);
}

TEST_CASE("a stack that is abandoned in compiled code runs its destructors") {
  const Observed observed = check_modes([] {
    const Heap heap("verify");
    Shared shared;
    int64_t most_live = 0;
    for (int turns = 1; turns < 40; ++turns) {
      const Root generator(make_generator(shared));
      for (int turn = 0; turn < turns; ++turn) {
        resume(generator.get(), cell(turn));
      }
      most_live = std::max(most_live, shared.live_locals);
      if (turns % 10 == 0) {
        collect_all();
      }
    }
    collect_all();
    return (100 * most_live) + shared.live_locals;
  });
  CHECK(observed.result == 1100);
}

TEST_CASE("code stays while a guest stack waits in it, and goes with the stack") {
  const Runtime runtime(
      "sync,budget=100,threshold=3,tracelet_threshold=1000000,bridge_threshold=1000000,tier=1");
  const Heap heap;
  Shared shared;
  Root waiting(make_generator(shared));
  for (int turn = 0; turn < 100; ++turn) {
    resume(waiting.get(), cell(turn));
  }
  shared.scale.set(2);
  const auto freed_after_other_work = [&runtime] {
    collect_all();
    int64_t odd = 0;
    for (int run = 0; run < 20; ++run) {  // Dead code is looked for now and then, after exits.
      repeat_on(&odd, [](int64_t& each, int64_t round) { return round % 2 != 0 ? ++each : 0; });
    }
    return runtime.statistics().freed_units;
  };
  CHECK(freed_after_other_work() == 0);
  waiting.set(Ref());
  CHECK(freed_after_other_work() == 1);
}

}  // namespace
}  // namespace tests::guest_stacks
