// Keeps the run time's frames from filling the stack of a deep recursion.
//
// A recursion may pass through the run time at every level: no bridge for it is ready before the
// first level returns, and a trace may call a function that calls the portal again. Those frames
// take several hundred bytes a level, many times what a small interpreter does. So once many are
// nested, the guest stays in native code until the stack has grown by far more than that.
#pragma once

#include <cstdint>
#include <utility>

#include "policy/parameters.hpp"

namespace weft::runtime {

/// A longjmp or another fiber makes its count wrong for a while, which costs only some speed.
class Reentries {
  struct Innermost {
    std::uint32_t depth = 0;
    std::uintptr_t position = 0;
  };

 public:
  explicit Reentries(const policy::Parameters& parameters) : parameters_(parameters) {}

  /// One entry into the run time, for as long as it lasts.
  class Level {
   public:
    [[gnu::always_inline]] explicit Level(Reentries& reentries)
        : reentries_(reentries), outer_(reentries.innermost_) {
      const std::uintptr_t here = stack_position();
      reentries.innermost_ = {here < outer_.position ? outer_.depth + 1 : 1, here};
    }
    Level(const Level&) = delete;
    Level& operator=(const Level&) = delete;
    ~Level() { reentries_.innermost_ = outer_; }

   private:
    Reentries& reentries_;
    Innermost outer_;
  };

  /// Whether to refuse an entry from here. One that comes back at the same depth is a loop, not a
  /// descent, and is let in.
  [[gnu::always_inline]] bool is_crowded() {
    const std::uintptr_t here = stack_position();
    return innermost_.depth > parameters_.free_nesting &&
           innermost_.position - here < parameters_.nesting_distance &&
           std::exchange(last_refused_at_, here) != here;
  }

 private:
  [[gnu::always_inline]] static std::uintptr_t stack_position() {
    return reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
  }

  const policy::Parameters& parameters_;
  Innermost innermost_;
  std::uintptr_t last_refused_at_ = 0;
};

}  // namespace weft::runtime
