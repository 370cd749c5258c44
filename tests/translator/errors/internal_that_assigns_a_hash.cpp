#include <weft/collector.hpp>

// With this mark a trace would not read the hash again, and one object would get two.
namespace weft::detail {
WEFT_HEAP_INTERNAL inline std::uint32_t assign_hash(Ref object) noexcept;
}

#include <weft/heap.hpp>

#include "driver.hpp"

// error anywhere: is WEFT_HEAP_INTERNAL, but writes what a trace reads at
std::uint32_t run(weft::Ref object) {
  driver.jit_merge_point({0});
  return weft::identity_hash(object);
}
