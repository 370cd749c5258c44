#include "heap_guest.hpp"

#include <weft/jit.hpp>

namespace {

struct Position {
  BOOST_HANA_DEFINE_STRUCT(Position, (const weft::QuasiImmutableRoot*, step));
};
constexpr weft::Driver<Position> driver{"boxes"};

}  // namespace

std::int64_t add_in_boxes(const weft::QuasiImmutableRoot& step, std::int64_t rounds) {
  const weft::Frame frame(1);
  frame.set(0, weft::allocate_with(weft::first_language_class, weft::box_integer(0)));
  for (std::int64_t round = 0; round < rounds; ++round) {
    driver.jit_merge_point({&step});
    const std::int64_t sum = weft::unbox_integer(weft::slot(frame.get(0), 0)) +
                             weft::unbox_integer(weft::slot(step.get(), 0));
    frame.set(0, weft::allocate_with(weft::first_language_class, weft::box_integer(sum)));
    weft::safepoint();
  }
  return weft::unbox_integer(weft::slot(frame.get(0), 0));
}
