// The test for stack overflow, for an interpreter whose guest calls are C++ calls.
//
// It counts calls and does not measure the stack, so a program overflows at the same depth whether
// it is compiled or not.
#pragma once

#include <cstddef>
#include <cstdint>
#include <stdexcept>

#include "weft/frame.hpp"
#include "weft/stack.hpp"

namespace weft {

/// How many more guest calls may nest. Pass it down by value, so that it stays in a register and
/// nothing needs undoing when a call returns or throws.
class CallDepth {
 public:
  explicit CallDepth(std::size_t limit) noexcept : left_(limit) {}

  /// The depth for a callee. Throws StackOverflow, as a Frame does that has no room.
  [[nodiscard]] CallDepth deeper() const {
    if (left_ == 0) [[unlikely]] {
      overflow();
    }
    return CallDepth(left_ - 1);
  }

 private:
  [[noreturn]] static void overflow() {
    throw StackOverflow("stack overflow: calls nest too deeply");
  }

  std::size_t left_;
};

/// Calls `body(CallDepth(limit))` on a native stack with room for that many calls, each of
/// `bytes_per_call`. Allow 4 KB more than the plain build needs for each portal that a call passes.
template <class Body>
void run_with_call_depth(std::size_t limit, std::size_t bytes_per_call, Body body) {
  constexpr std::size_t for_the_deepest_call = std::size_t{1} << 20;
  if (bytes_per_call != 0 && limit >= (SIZE_MAX / 2) / bytes_per_call) {
    throw std::length_error("no stack has room for so many calls");
  }
  run_on_large_stack(((limit + 1) * bytes_per_call) + for_the_deepest_call,
                     [&] { body(CallDepth(limit)); });
}

}  // namespace weft
