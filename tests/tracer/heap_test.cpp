// What a trace leaves of objects, boxes and frames, and that collections cannot tell.
#include <array>
#include <cstdlib>
#include <weft/field.hpp>
#include <weft/heap.hpp>

#include "repeat.hpp"

namespace tests {
namespace {

using namespace weft;

constexpr ClassIndex pair_class = first_language_class;
constexpr ClassIndex other_class = first_language_class + 1;

Ref pair(Ref first, Ref second) { return allocate_with(pair_class, first, second); }
Ref integer(int64_t number) { return box_integer(number); }
int64_t number_in(Ref object) { return unbox_integer(slot(object, 0)); }

struct Globals {
  QuasiImmutableRoot constant;
  Root variable;
  Field field;
};

/// Sums `body(globals, frame, round)`, which `set_up(globals, frame)` prepares for.
template <class SetUp, class Body>
auto program(SetUp set_up, Body body, const char* heap_options) {
  return [=] {
    const Heap heap(heap_options);
    Globals globals;
    const Frame frame(3);
    set_up(globals, frame.view());
    return repeat_on(&globals, [body, view = frame.view()](Globals& each, int64_t round) {
      safepoint();
      return body(each, view, round);
    });
  };
}

/// Checks every JIT mode on three heaps. Returns what was seen on the one that seldom collects.
template <class SetUp, class Body>
Observed check_heaps(SetUp set_up, Body body) {
  const int64_t stressed = check_modes(program(set_up, body, "eden=16K,stress")).result;
  const int64_t crowded = check_modes(program(set_up, body, "eden=16K,verify,restless")).result;
  Observed roomy = check_modes(program(set_up, body, "eden=1M"));
  CHECK(stressed == roomy.result);
  CHECK(crowded == roomy.result);
  return roomy;
}

void nothing(Globals& /*globals*/, FrameView /*frame*/) {}

TEST_CASE("the JIT does not use the flag by which a language watches an object") {
  const Observed observed = check_heaps(
      [](Globals& globals, FrameView) { globals.constant.set(pair(integer(0), nil())); },
      [](Globals& globals, FrameView, int64_t round) {
        if (round % 100 == 99) {
          set_watched(globals.constant.get(), false);
          change_class(globals.constant.get(), round % 200 == 99 ? other_class : pair_class);
        }
        const Ref object = globals.constant.get();
        return (is_watched(object) ? 1000 : 0) + class_index(object) - pair_class;
      });
  CHECK(observed.result == 201);
}

TEST_CASE("watching an object keeps what the barrier has noted in its header") {
  check_heaps([](Globals& globals, FrameView) { globals.variable.set(pair(nil(), nil())); },
              [](Globals& globals, FrameView, int64_t round) {
                const Ref holder = globals.variable.get();
                const bool was_watched = is_watched(holder);
                const int64_t before = round > 0 ? number_in(slot(holder, 0)) : 0;
                set_slot(holder, 0, pair(integer(round), nil()));
                set_watched(holder, !was_watched);
                return before;
              });
}

TEST_CASE("a library calls back into code that collects") {
  const Observed observed = check_heaps(nothing, [](Globals&, FrameView, int64_t round) {
    const Frame own(1);
    own.set(0, pair(integer(round), nil()));
    std::array<int, 2> numbers = {2, 1};
    qsort(numbers.data(), numbers.size(), sizeof(int), [](const void*, const void*) {
      scavenge();
      return 0;
    });
    return number_in(own.get(0));
  });
  CHECK(observed.result == rounds * (rounds - 1) / 2);
}

/// The translator must not take these for containers that a collection leaves stale.
TEST_CASE("a container may live across a collection if it is empty, rooted, or not read again") {
  struct Provider final : RootProvider {
    explicit Provider(std::vector<Ref>& held) : values(held) {}
    void visit_strong(RootVisitor& visitor) override {
      std::ranges::for_each(values, [&](Ref& each) { visitor.visit(each); });
    }
    std::vector<Ref>& values;
    RootRegistration registration{*this};
  };
  const Observed observed = check_heaps(nothing, [](Globals&, FrameView, int64_t round) {
    std::vector<Ref> scratch{pair(integer(1), nil())};
    std::vector<Ref> provided{pair(integer(round), nil())};
    const Provider provider(provided);
    const std::vector<Root> roots{Root(scratch.front())};
    std::vector<Ref> work_list = scratch;
    while (!work_list.empty()) {
      work_list.pop_back();
    }
    scavenge();
    const auto count = static_cast<int64_t>(scratch.size());
    scratch.clear();
    scratch.push_back(roots.front().get());
    work_list.push_back(scratch.front());
    return count + number_in(work_list.front()) + number_in(provided.front());
  });
  CHECK(observed.result == (2 * rounds) + (rounds * (rounds - 1) / 2));
}

TEST_CASE("temporary objects, floats and frames leave nothing in a trace") {
  const Observed observed = check_heaps(nothing, [](Globals&, FrameView, int64_t round) {
    const Frame own(2);
    own.set(0, pair(box_float(static_cast<double>(round) * 1e100), integer(round)));
    own.set(1, pair(own.get(0), own.get(0)));
    const Ref inner = slot(own.get(1), 1);
    const bool is_right =
        class_index(inner) == pair_class && is_float(slot(inner, 0)) && inner == own.get(0);
    return is_right ? static_cast<int64_t>(unbox_float(slot(inner, 0)) / 1e99) : -1;
  });
  CHECK_FALSE(observed.trace().contains("call"));
  CHECK_FALSE(observed.trace().contains("store"));
}

TEST_CASE("an older frame's floats and objects go round the loop in registers") {
  const Observed observed = check_heaps(
      [](Globals&, FrameView frame) {
        frame.set(0, box_float(1e200));
        frame.set(1, pair(integer(0), box_float(0.5)));
      },
      [](Globals&, FrameView frame, int64_t round) {
        const Ref before = frame.get(1);
        frame.set(0, box_float(unbox_float(frame.get(0)) * 0.5));
        frame.set(1, pair(integer(number_in(before) + round),
                          box_float(unbox_float(slot(before, 1)) + 1)));
        return number_in(frame.get(1)) + (unbox_float(frame.get(0)) > 1e100 ? 1 : 0);
      });
  CHECK_FALSE(observed.loop().contains("call"));
  CHECK_FALSE(observed.loop().contains("store"));
  CHECK(observed.loop().at("load") == 1);  // The safepoint's.
}

TEST_CASE("a failing guard rebuilds a cycle, and the frame that holds it") {
  const Observed observed = check_heaps(nothing, [](Globals&, FrameView, int64_t round) {
    const Frame own(1);
    own.set(0, pair(box_float(1e100 * static_cast<double>(round)), Ref()));
    set_slot(own.get(0), 1, pair(integer(round), own.get(0)));
    if (round % 100 == 99) {
      collect_all();
    }
    const Ref partner = slot(own.get(0), 1);
    return slot(partner, 1) == own.get(0) && unbox_float(slot(own.get(0), 0)) >= 0
               ? number_in(partner)
               : -1;
  });
  CHECK(observed.result == rounds * (rounds - 1) / 2);
  CHECK(observed.calls_of("allocate_small") == 0);
  CHECK(observed.calls_of("allocate_small", 1) == 2);
}

TEST_CASE("an object that escapes is made, and only an older holder needs the barrier") {
  const Observed observed = check_heaps(
      [](Globals&, FrameView frame) {
        frame.set(0, pair(integer(0), Ref()));
        collect_all();
      },
      [](Globals&, FrameView frame, int64_t round) {
        const Ref holder = frame.get(0);
        const Ref last = slot(holder, 1);
        const Ref link = pair(integer(round), Ref());
        set_slot(link, 1, last);
        set_slot(holder, 0, integer(round));
        set_slot(holder, 1, link);
        return last.is_null() ? 0 : number_in(last);
      });
  CHECK(observed.result == (rounds - 1) * (rounds - 2) / 2);
  CHECK(observed.calls_of("allocate_small") == 1);
  CHECK(observed.calls_of("write_barrier") == 1);
}

[[gnu::noinline]] WEFT_DONT_LOOK_INSIDE void copy_out(FrameView frame, Ref& into) {
  into = frame.get(0);
}

[[gnu::noinline]] WEFT_DONT_LOOK_INSIDE int64_t number_in_first(const Ref* all) {
  return number_in(*all);
}

TEST_CASE("a local whose address is taken may be a root, or be filled again after a collection") {
  check_heaps(nothing, [](Globals&, FrameView frame, int64_t round) {
    const Root root(pair(integer(round), nil()));
    std::array<Ref, 2> held = {pair(integer(1), nil()), pair(integer(2), nil())};
    frame.set(0, held[round % 2]);
    scavenge();
    copy_out(frame, held[0]);
    const int64_t first = number_in_first(held.data());  // The other is stale, but unused.
    held[1] = root.get();
    return first + number_in(held[round / 2 % 2]);
  });
}

TEST_CASE("a float that is rewritten lies in a cell, which a copy does not share") {
  const Observed observed = check_heaps(
      [](Globals& globals, FrameView frame) {
        frame.set(0, pair(nil(), nil()));
        for (int write = 0; write < 20; ++write) {
          globals.field.set(frame.get(0), 0, box_float(0));
        }
        CHECK(globals.field.has_cells());
      },
      [](Globals& globals, FrameView frame, int64_t round) {
        Field& field = globals.field;
        if (round % 100 == 0) {
          frame.set(1, clone(frame.get(0)));
          field.set(frame.get(1), 0, box_float(-1));
        }
        const double before = unbox_float(field.get(frame.get(0), 0));
        field.set(frame.get(0), 0, box_float(before + 1));
        return static_cast<int64_t>(before);
      });
  CHECK(observed.result == rounds * (rounds - 1) / 2);
  CHECK(observed.calls_of("box_float") == 0);
}

TEST_CASE("a field that is set once in each object gets no cells") {
  const Observed observed = check_heaps(nothing, [](Globals& globals, FrameView, int64_t round) {
    globals.variable.set(pair(nil(), nil()));
    globals.field.set(globals.variable.get(), 0, box_float(static_cast<double>(round)));
    return int64_t{globals.field.has_cells() ? 1 : 0};
  });
  CHECK(observed.result == 0);
}

TEST_CASE("writing an element spoils no slot") {
  const Observed observed = check_heaps(
      [](Globals&, FrameView frame) {
        frame.set(0, pair(integer(5), Ref()));
        frame.set(1, allocate(other_class, Format::Indexed, 4));
      },
      [](Globals&, FrameView frame, int64_t round) {
        set_element(frame.get(1), round % 4, integer(number_in(frame.get(0))));
        return number_in(frame.get(0));
      });
  CHECK(observed.loop().at("load") == 1);
}

void set_constant(Globals& globals, FrameView /*frame*/) {
  globals.constant.set(pair(integer(7), integer(1)));
}

TEST_CASE("a constant object may move, and its class and immutable slots fold") {
  const Observed observed =
      check_heaps(set_constant, [](Globals& globals, FrameView frame, int64_t) {
        frame.set(0, globals.constant.get());
        scavenge();
        const Ref object = globals.constant.get();
        set_slot(object, 0, integer(number_in(object) + unbox_integer(immutable_slot(object, 1))));
        return class_index(object) == pair_class && object == frame.get(0) ? number_in(object) : -1;
      });
  CHECK(observed.result == (7 * rounds) + (rounds * (rounds + 1) / 2));
  CHECK(observed.statistics.traces == 1);
  CHECK(observed.calls_of("class_index") == 0);
  CHECK(observed.calls_of("class_index_of") == 0);
}

WEFT_DONT_LOOK_INSIDE void become_other_if(bool now, Ref object) {
  if (now) {
    become_forward(object, allocate_with(other_class, integer(1000)));
  }
}

TEST_CASE("a become throws away only the code that knows the object") {
  const auto traces_if_victim_is = [](bool the_constant) {
    const Observed observed = check_heaps(
        [](Globals& globals, FrameView frame) {
          set_constant(globals, frame);
          frame.set(0, pair(integer(3), Ref()));
        },
        [the_constant](Globals& globals, FrameView frame, int64_t round) {
          become_other_if(round == 400, the_constant ? globals.constant.get() : frame.get(0));
          const Ref object = the_constant ? globals.constant.get() : frame.get(0);
          return class_index(object) == other_class ? number_in(object)
                                                    : slot_count(globals.constant.get());
        });
    CHECK(observed.result == (2 * 400) + (1000 * 100));
    return observed.statistics.traces;
  };
  CHECK(traces_if_victim_is(true) == 2);
  CHECK(traces_if_victim_is(false) == 1);
}

WEFT_DONT_LOOK_INSIDE void drop_and_collect_if(bool now, Globals& globals) {
  if (now) {
    globals.variable.set(Ref());
    collect_all();
  }
}

TEST_CASE("code keeps no object alive, even while it runs") {
  const Observed observed = check_heaps(
      [](Globals& globals, FrameView frame) {
        globals.variable.set(pair(integer(1), Ref()));
        frame.set(0, allocate_weak(other_class, 1, 0));
        set_slot(frame.get(0), 0, globals.variable.get());
      },
      [](Globals& globals, FrameView frame, int64_t round) {
        const bool was_there = !promote(slot(frame.get(0), 0)).is_null();
        drop_and_collect_if(round == 300, globals);
        return (was_there ? 1000 : 0) + (slot(frame.get(0), 0).is_null() ? 0 : 1);
      });
  CHECK(observed.result == (301 * 1000) + 300);
  CHECK(observed.statistics.traces == 2);
}

WEFT_DONT_LOOK_INSIDE int64_t count_others() {
  collect_all();
  return std::ssize(all_instances(other_class));
}

TEST_CASE("a heap walk finds the objects in a compiled caller's frames") {
  const Observed observed = check_heaps(nothing, [](Globals&, FrameView, int64_t round) {
    const Frame own(2);
    own.set(0, allocate_with(other_class, allocate_with(other_class, integer(round))));
    own.set(1, allocate_with(other_class, Ref()));
    own.set(1, Ref());
    return round % 20 == 0 ? count_others() : 0;
  });
  CHECK(observed.result == 2 * rounds / 20);
}

TEST_CASE("an interrupt stops a compiled loop") {
  const Observed observed = check_modes([] {
    const Heap heap;
    int64_t round = 0;
    for (; !safepoint(); ++round) {
      repeat_driver.jit_merge_point({nullptr});
      conditional_call(round == 1000, [] { interrupt(); });
    }
    return round >= 1001 && round < 1010 ? 1 : -round;
  });
  CHECK(observed.result == 1);
}

}  // namespace
}  // namespace tests
