// The smallest interpreter: one guest loop, whose body is a piece of C++.
#pragma once

#include <cstdint>
#include <weft/jit.hpp>

#include "observer.hpp"
#include "support/catch.hpp"

namespace tests {

using std::int64_t;
using std::uint64_t;

struct Subject {
  BOOST_HANA_DEFINE_STRUCT(Subject, (const void*, object));
};

inline constexpr weft::Driver<Subject> repeat_driver{"repeat"};

inline constexpr int64_t rounds = 500;

/// Sums `body(object, round)`. In a trace, `object` is a constant.
template <class Object, class Body>
int64_t repeat_on(Object* object, Body body) {
  uint64_t sum = 0;
  for (int64_t round = 0; round != rounds; ++round) {
    repeat_driver.jit_merge_point({object});
    sum += static_cast<uint64_t>(body(*object, round));
  }
  return static_cast<int64_t>(sum);
}

/// Checks the sum of `body(object, round)` in every mode, each time on a new Object.
template <class Object, class Body>
Observed check_on(Body body) {
  return check_modes([&] {
    Object object{};
    return repeat_on(&object, body);
  });
}

/// The same for `body(round)`.
template <class Body>
Observed check_rounds(Body body) {
  return check_on<char>([body](char& /*unused*/, int64_t round) { return body(round); });
}

/// What `repeat_on` itself leaves in a trace, with some more.
inline Counts bare_loop_and(Counts more = {}) {
  more["add"] += 2;
  for (const char* opcode : {"eq", "guard", "leave"}) {
    ++more[opcode];
  }
  return more;
}

/// Spreads a round's number over all the bits.
inline uint64_t scramble(int64_t round) {
  const uint64_t product = static_cast<uint64_t>(round + 1) * 0x9e3779b97f4a7c15;
  return product ^ (product >> 29);
}

}  // namespace tests
