// Hints that lie, for check_lies.py. It finds the lines by the words in their comments.
#include <cstdio>
#include <string_view>
#include <weft/jit.hpp>

namespace {

struct Machine {
  weft::Immutable<int> limit = 7;
  weft::ImmutableArray<int> table = {1, 2, 3};
  weft::QuasiImmutable<int> honest = 1;
  int hidden = 0;
};

struct Place {
  BOOST_HANA_DEFINE_STRUCT(Place, (Machine*, machine));
};
constexpr weft::Driver<Place> driver{"lies"};

WEFT_ELIDABLE int look_up(const Machine& machine, int key) {  // elidable
  return machine.hidden + key;
}

WEFT_DONT_LOOK_INSIDE void overwrite(const int& field) { const_cast<int&>(field) += 1; }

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
  } else {
    repeat([](Machine& machine, int round) {
      if (round % 300 == 0) {
        machine.honest.set(round);
        machine.limit = round;
      }
      weft::assume(round < 1000);
      return machine.honest + machine.limit + look_up(machine, round % 5) + look_up(machine, 1);
    });
  }
}
