// Keeps the units that no link leads to any more, until no stack shows that they are running.
#pragma once

#include "code/stack_segments.hpp"
#include "code/unit.hpp"

namespace weft::code {

class RetiredUnits {
 public:
  explicit RetiredUnits(StackSegments& stacks) : stacks_(stacks) {}

  void add(std::unique_ptr<Unit> unit) { units_.push_back(std::move(unit)); }

  /// Call often, but only when all running code waits in calls that may come back to the JIT.
  /// Returns how many units it has freed.
  std::size_t free_some() {
    return !units_.empty() && --countdown_ == 0 ? free_all_but_running() : 0;
  }

 private:
  std::size_t free_all_but_running();

  StackSegments& stacks_;
  std::vector<std::unique_ptr<Unit>> units_;
  std::size_t countdown_ = 1;  // Calls until the next search of the stacks.
};

}  // namespace weft::code
