// Hints that lie, for check_lies.py. It finds the lines by the words in their comments.
#include <array>
#include <cstdio>
#include <string_view>
#include <weft/jit.hpp>

namespace {

struct Machine {
  weft::Immutable<int> limit = 7;
  weft::ImmutableArray<int> table = {1, 2, 3};
  weft::QuasiImmutable<int> honest = 1;
  int hidden = 0;
  int frozen = 0;
  std::array<int, 2> stack = {};
};

struct Place {
  BOOST_HANA_DEFINE_STRUCT(Place, (Machine*, machine));
};
constexpr weft::Driver<Place> driver{"lies"};

WEFT_ELIDABLE int look_up(const Machine& machine, int key) {  // elidable
  return machine.hidden + key;
}

WEFT_DONT_LOOK_INSIDE void overwrite(const int& field) { const_cast<int&>(field) += 1; }

int is_in_stack(const void* owner, const void* address) {
  const auto& stack = static_cast<const Machine*>(owner)->stack;
  return address == &stack.front() || address == &stack.back() ? 1 : 0;
}

/// Is in the stack only in later rounds, and no branch tells that.
int* upvalue_of(Machine& machine, int round) {
  const std::array<int*, 2> places = {&machine.hidden, machine.stack.data()};
  return places[round / 500];
}

template <class Body>
void repeat(Body body) {
  Machine state;
  Machine* machine = &state;
  long sum = 0;
  for (int round = 0; round < 1000; ++round) {
    driver.jit_merge_point({machine});
    sum += body(*machine, round);
  }
  std::printf("%ld\n", sum);
}

}  // namespace

int main(int /*argc*/, char** argv) {
  const std::string_view lie = argv[1];
  if (lie == "folded" || lie == "varying") {
    repeat([mask = lie == "folded" ? 0 : 3](Machine& machine, int round) {
      machine.hidden = round / 500;
      return look_up(machine, mask != 0 ? round & mask : 0);  // caller
    });
  } else if (lie == "field") {
    repeat([](Machine& machine, int round) {
      const int before = machine.limit;                     // field
      const_cast<int&>(machine.limit.get()) = round / 500;  // writer
      return before;
    });
  } else if (lie == "element") {
    repeat([](Machine& machine, int round) {
      if (round == 500) {
        overwrite(machine.table[1]);
      }
      return machine.table[1];  // element
    });
  } else if (lie == "assume") {
    repeat([](Machine& /*machine*/, int round) {
      weft::assume(round < 500);  // assume
      return round;
    });
  } else if (lie == "thaw") {
    repeat([](Machine& machine, int round) {
      if (round == 500) {
        overwrite(machine.frozen);
      }
      weft_freeze(&machine, &machine.frozen, sizeof machine.frozen);
      return machine.frozen;  // thaw
    });
  } else if (lie == "side") {
    repeat([](Machine& machine, int round) {
      weft_guest_stack(&machine, is_in_stack);
      return *upvalue_of(machine, round);  // side
    });
  } else if (lie == "nested") {
    repeat([](Machine& machine, int round) {
      weft_assume_nested(machine.stack.data(), upvalue_of(machine, round));  // nested
      return round;
    });
  } else {
    repeat([](Machine& machine, int round) {
      if (round % 300 == 0) {
        machine.honest.set(round);
        machine.limit = round;
        weft_thaw(&machine.frozen);
        machine.frozen = round;
      }
      weft_freeze(&machine.frozen, &machine.frozen, sizeof machine.frozen);
      weft_guest_stack(&machine, is_in_stack);
      *weft_stack_or_heap(upvalue_of(machine, round)) = 0;
      machine.stack.back() = machine.frozen;
      weft::assume(round < 1000);
      return machine.honest + machine.limit + look_up(machine, round % 5) + look_up(machine, 1);
    });
  }
}
