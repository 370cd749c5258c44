// A program of its own, since it has another `new`: that of counting_new.cpp.
#include "repeat.hpp"

extern int odd_allocations;

namespace tests {
namespace {

void allocate_odd_size() { ::operator delete(::operator new(333)); }
WEFT_DONT_LOOK_INSIDE void allocate_odd_size_untraced() { allocate_odd_size(); }

TEST_CASE("a new that a library has replaced keeps its effects") {
  const Observed observed = check_rounds([](int64_t) {
    odd_allocations = 0;
    allocate_odd_size();
    const int after_first = odd_allocations;
    allocate_odd_size_untraced();
    return after_first + odd_allocations;
  });
  CHECK(observed.result == 3 * rounds);
}

}  // namespace
}  // namespace tests
