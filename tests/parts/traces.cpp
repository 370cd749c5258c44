// What traces leave of the parts, and that compiled code finds what the interpreter does.
#include <algorithm>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <weft/backtrace.hpp>
#include <weft/instance.hpp>
#include <weft/list.hpp>
#include <weft/native.hpp>
#include <weft/singletons.hpp>
#include <weft/variable_frame.hpp>

#include "tracer/repeat.hpp"

namespace tests {
namespace {

using namespace weft;

constexpr ClassIndex point_class = first_language_class;

/// Its address is a constant of the trace.
struct World {
  World() {
    constant.set(make_dictionary());
    variable.set(make_dictionary());
    dictionary_set(constant.get(), key.get(), box_integer(0));
    dictionary_set(variable.get(), key.get(), box_integer(0));
    base.define_method(x.name(), box_integer(1));
    write_x.set(point.get(), box_integer(0));
  }

  NameTable names;
  ShapeTree base;
  ShapeTree points{2, &base};
  ReadSite x{names.intern("x")};
  ReadSite y{names.intern("y")};
  WriteSite write_x{x.name()};
  WriteSite write_y{y.name()};
  Name varying_name = x.name();  ///< No constant of the trace.
  QuasiImmutableRoot key{make_string("key")};
  QuasiImmutableRoot constant;
  QuasiImmutableRoot native{make_native(point_class + 1, std::make_unique<Immutable<int>>(7))};
  Root variable;
  Root list{make_list()};
  Root point{make_instance(point_class, points)};
};

/// Sums `body(world, round)` in every JIT mode, on a heap under stress and on a roomy one.
template <class Body>
Observed check_world(Body body) {
  const auto on = [body](const char* options) {
    return check_modes([=] {
      const Heap heap(options);
      World world;
      return repeat_on(&world, [body](World& each, int64_t round) {
        safepoint();
        return body(each, round);
      });
    });
  };
  const int64_t stressed = on("eden=16K,stress,verify").result;
  Observed roomy = on("eden=1M");
  CHECK(stressed == roomy.result);
  return roomy;
}

int64_t increment(Ref table, Ref key) {
  const int64_t count = unbox_integer(dictionary_get(table, key, box_integer(0))) + 1;
  dictionary_set(table, key, box_integer(count));
  return count;
}

int64_t read(const ReadSite& site, Ref instance) {
  const Property property = site.find(instance);
  return property.is_in(instance) ? unbox_integer(property.get(instance)) : -1;
}

/// The calls that are not those of primitives.
std::ptrdiff_t residual_calls_in(const Observed& observed) {
  return std::ranges::count_if(observed.traces.at(0), [](const std::string& line) {
    return line.find("= call ") != std::string::npos &&
           line.find("primitive=") == std::string::npos;
  });
}

TEST_CASE("a constant key of a constant dictionary is not searched for") {
  const Observed observed = check_world(
      [](World& world, int64_t) { return increment(world.constant.get(), world.key.get()); });
  CHECK(observed.result == rounds * (rounds + 1) / 2);
  CHECK(residual_calls_in(observed) == 0);
}

TEST_CASE("a key is searched for once, however often its value is read and written") {
  const Observed observed = check_world([](World& world, int64_t) {
    const Ref table = world.variable.get();
    return increment(table, world.key.get()) - increment(table, world.key.get());
  });
  CHECK(observed.result == -rounds);
  CHECK(residual_calls_in(observed) == 1);
}

TEST_CASE("a trace sees the keys that it adds and removes") {
  check_world([](World& world, int64_t round) {
    const uint64_t random = scramble(round);
    const Ref table = random % 3 == 0 ? world.variable.get() : world.constant.get();
    const Ref other = box_integer(static_cast<int64_t>((random >> 8) % 40));
    int64_t sum = increment(table, world.key.get()) + increment(table, other);
    sum = (2 * sum) + (dictionary_remove(table, random % 7 == 0 ? world.key.get() : other) ? 1 : 0);
    increment(table, box_integer(static_cast<int64_t>((random >> 16) % 40)));
    return (31 * sum) + increment(table, world.key.get()) +
           unbox_integer(dictionary_value(table, dictionary_next(table, 0)));
  });
}

TEST_CASE("a temporary list is not made") {
  const Observed observed = check_world([](World&, int64_t round) {
    const Ref list = make_list(2);
    list_append(list, box_integer(round));
    list_append(list, box_integer(1));
    return unbox_integer(list_at(list, 0)) + unbox_integer(list_pop(list));
  });
  CHECK(observed.result == rounds * (rounds + 1) / 2);
  CHECK(observed.calls_of("allocate_small") == 0);
  CHECK(residual_calls_in(observed) == 0);
}

TEST_CASE("a list grows and shrinks within one trace") {
  const Observed observed = check_world([](World& world, int64_t round) {
    const Ref list = world.list.get();
    if (round < rounds / 2) {
      list_append(list, make_string("ab"));
      return static_cast<int64_t>(list_size(list));
    }
    return static_cast<int64_t>(string_size(list_pop(list)));
  });
  CHECK(observed.result == (rounds / 2 * (rounds / 2 + 1) / 2) + rounds);
}

TEST_CASE("a temporary instance is not made, and its inherited method folds") {
  const Observed observed = check_world([](World& world, int64_t round) {
    const Ref point = make_instance(point_class, world.points);
    const int64_t method = unbox_integer(world.x.find(point).method());
    world.write_x.set(point, box_integer(round));
    set_property(point, world.y.name(), box_integer(method));
    return read(world.x, point) + read(world.y, point);
  });
  CHECK(observed.result == rounds * (rounds + 1) / 2);
  CHECK(observed.calls_of("allocate_small") == 0);
  CHECK(residual_calls_in(observed) == 0);
}

TEST_CASE("a new method invalidates only the code that has looked up its name") {
  const auto redefining = [](ReadSite World::* site) {
    return check_world([site](World& world, int64_t round) {
      conditional_call(
          round == rounds / 2,
          [](World* each, ReadSite World::* named) {
            each->base.define_method((each->*named).name(), box_integer(3));
          },
          &world, site);
      return unbox_integer(world.x.find(world.point.get()).method());
    });
  };
  const Observed same = redefining(&World::x);
  const Observed other = redefining(&World::y);
  CHECK(same.result == 2 * rounds);
  CHECK(other.result == rounds);
  CHECK(same.statistics.traces == other.statistics.traces + 1);
}

TEST_CASE("the option check lets a class take the address of a dead one") {
  struct Replaced : World {
    std::optional<ShapeTree> tree;
    std::deque<std::string> litter;
  };
  const auto replace = [](Replaced* world) {
    world->tree.reset();
    world->litter.emplace_back(world->litter.size() * 8, ' ');  // Takes some of what was freed.
    world->tree.emplace(2, &world->base);
    world->point.set(make_instance(point_class, *world->tree));
  };
  const auto sum_of = [replace](auto method_of) {
    const auto program = [=] {
      const Heap heap;
      Replaced world;
      return repeat_on(&world, [=](Replaced& each, int64_t round) {
        conditional_call(round % 20 == 0, replace, &each);
        return unbox_integer(method_of(each, each.point.get()));
      });
    };
    const Observed observed = observe(program, "check,tier=1,threshold=2,bridge_threshold=2");
    CHECK(observed.statistics.tier1_units > 0);
    return observed.result;
  };
  CHECK(sum_of([](World& world, Ref point) { return world.x.find(point).method(); }) == rounds);
  CHECK(sum_of([](World& world, Ref point) {
          return shape_tree(point).find_method(world.varying_name);
        }) == rounds);
  CHECK(sum_of([](World& world, Ref point) {
          return find_property(point, world.varying_name).method();
        }) == rounds);
}

TEST_CASE("a property in an annex is read and written with no call") {
  const Observed observed = check_world([](World& world, int64_t round) {
    if (round == 0) {
      world.point.set(make_instance(point_class, world.base));
    }
    world.write_x.set(world.point.get(), box_integer(round));
    return read(world.x, world.point.get());
  });
  CHECK(observed.result == rounds * (rounds - 1) / 2);
  CHECK(residual_calls_in(observed) == 0);
}

TEST_CASE("a trace follows an instance into its annex and its dictionary") {
  check_world([](World& world, int64_t round) {
    const uint64_t random = scramble(round);
    if (random % 16 == 0) {
      world.point.set(make_instance(point_class, random % 32 == 0 ? world.base : world.points));
    }
    const Ref point = world.point.get();
    const int64_t before = read(world.x, point) + (3 * read(world.y, point));
    ((random >> 8) % 2 == 0 ? world.write_x : world.write_y).set(point, box_integer(round));
    if ((random >> 16) % 12 == 0) {
      remove_property(point, world.x.name());
    }
    return (7 * before) + read(world.x, point) + (5 * read(world.y, point));
  });
}

TEST_CASE("constant strings and native data fold") {
  const Observed observed = check_world([](World& world, int64_t) {
    const Ref key = world.key.get();
    const int64_t number = native_data<Immutable<int>>(world.native.get());
    const int64_t sum = number + string_size(key) + (strings_equal(key, key) ? 1 : 0);
    return is_constant(sum) || !we_are_jitted() ? sum : 0;
  });
  CHECK(observed.result == 11 * rounds);
}

TEST_CASE("the slots of a variable frame are registers") {
  const Observed observed = check_world([](World&, int64_t round) {
    VariableFrame stack;
    stack.push(allocate_with(point_class, box_integer(round)));
    stack.push(box_boolean(round >= 0));
    const bool is_positive = stack.pop() == the_true();
    return is_positive ? unbox_integer(slot(stack.pop(), 0)) : 0;
  });
  CHECK(observed.result == rounds * (rounds - 1) / 2);
  CHECK(observed.calls_of("allocate_small") == 0);
  CHECK(observed.trace()["store"] == 0);
}

TEST_CASE("a variable frame whose size varies survives a collection in a trace") {
  const Observed observed = check_world([](World&, int64_t round) {
    VariableFrame stack(static_cast<std::size_t>(round % 5));
    stack.push(allocate_with(point_class, box_integer(round)));
    scavenge();
    return unbox_integer(slot(stack.pop(), 0)) + static_cast<int64_t>(stack.size());
  });
  CHECK(observed.result == (rounds * (rounds - 1) / 2) + (2 * rounds));
}

/// A guest call at `position`, whose frame holds an object and a number.
template <class Callee>
int64_t call_from(const int* position, int64_t number, Callee callee) {
  const ActivationFrame frame(2);
  frame.set(0, allocate_with(point_class, box_integer(number)));
  frame.set(1, box_integer(number));
  const CallSite site(frame.view(), position);
  const int64_t result = callee();
  return result + unbox_integer(frame.get(1));
}

int64_t walk() {
  int64_t sum = 0;
  for (const Caller& caller : Backtrace()) {
    sum = (1000 * sum) + *caller.position<int>();
    sum += unbox_integer(slot(caller.get(0), 0));
  }
  return sum;
}

constexpr int outer_position = 3;
constexpr int inner_position = 5;

TEST_CASE("call sites cost a trace nothing, and a walk still finds the inlined ones") {
  const Observed observed = check_world([](World&, int64_t round) {
    return call_from(&outer_position, round, [round] {
      return call_from(&inner_position, 1, [round] { return round % 100 == 99 ? walk() : 0; });
    });
  });
  CHECK(observed.result == (rounds * (rounds + 1) / 2) + (5 * 6003) + 99 + 199 + 299 + 399 + 499);
  CHECK(observed.calls_of("allocate_small") == 0);
  CHECK(observed.trace()["store"] == 0);
}

// LLVM computes the position's immediate once, and keeps it across the first collection.
TEST_CASE("two call sites may have one position") {
  const Observed observed = check_world([](World&, int64_t round) {
    const ActivationFrame frame(0);
    const int* position = round % 2 == 0 ? &outer_position : &inner_position;
    const auto call = [&]() __attribute__((always_inline)) {
      const CallSite site(frame.view(), position);
      scavenge();
      return int64_t{*Backtrace().innermost().position<int>()};
    };
    const int64_t first = call();
    return first + call();
  });
  CHECK(observed.result == rounds * (outer_position + inner_position));
}

TEST_CASE("a trace sees what a walk has written over a number that it knew") {
  const Observed observed = check_world([](World&, int64_t round) {
    return call_from(&outer_position, 1, [round] {
      const Caller caller = Backtrace().innermost();
      caller.set(1, box_integer(1 + (round % 100 / 99)));
      return 0;
    });
  });
  CHECK(observed.result == rounds + 5);
}

}  // namespace
}  // namespace tests
