#pragma once

#include <cstddef>
#include <cstdint>
#include <random>
#include <string>

#include "support/catch.hpp"
#include "weft/heap.hpp"

namespace weft::test {

inline constexpr ClassIndex thing_class = first_language_class;

/// A number as an object, so that the collector has something to move.
inline Ref thing(std::int64_t number) { return allocate_with(thing_class, box_integer(number)); }
inline std::int64_t number_of(Ref value) { return unbox_integer(slot(value, 0)); }

inline std::size_t live_bytes() {
  collect_all();
  return heap_statistics().old_bytes;
}

/// Runs the calling test with a few seeds, on a heap that collects always and on one that seldom
/// does.
struct RandomRun {
  std::size_t below(std::size_t limit) { return generator() % limit; }

  const Heap heap{
      GENERATE(as<std::string>(), "eden=16K,stress,verify", "eden=16K,verify,restless")};
  std::mt19937_64 generator{GENERATE(1U, 2U, 3U)};
};

}  // namespace weft::test
