#include "natives.hpp"

#include <array>
#include <chrono>

namespace lox {
namespace {

/// Not CPU time, which would count the compiler's thread too.
Ref read_clock() {
  const std::chrono::duration<double> now = std::chrono::steady_clock::now().time_since_epoch();
  return weft::box_float(now.count());
}

constexpr std::array<Native, 1> all_natives = {{{"clock", read_clock}}};

}  // namespace

std::span<const Native> natives() { return all_natives; }

}  // namespace lox
