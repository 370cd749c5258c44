#include <careless.hpp>
#include <stdexcept>
#include <weft/heap.hpp>
#include <weft/jit.hpp>

#include "generated.hpp"
#include "host.hpp"

static_assert(char(-1) > 0, "the target's options hold");
static_assert(__cplusplus > 202002L, "the target's standard holds");

struct Position {
  BOOST_HANA_DEFINE_STRUCT(Position, (int, pc));
};
constexpr weft::Driver<Position> driver{"author"};

long run() {
  const weft::Frame frame(1);
  frame.set(0, weft::allocate_with(weft::first_language_class, weft::box_integer(0)));
  for (long round = 0; round < ROUNDS; ++round) {
    driver.jit_merge_point({0});
    long sum = weft::unbox_integer(weft::slot(frame.get(0), 0));
    try {
      sum += checked(round) * step * HOST_FACTOR;
    } catch (const std::range_error&) {
      sum += narrow(generated_number());
    }
    frame.set(0, weft::allocate_with(weft::first_language_class, weft::box_integer(sum)));
    weft::safepoint();
  }
  return weft::unbox_integer(weft::slot(frame.get(0), 0));
}

int main() {
  const weft::Heap heap;
  std::printf("%s: %ld\n", GREETING, run());
}
