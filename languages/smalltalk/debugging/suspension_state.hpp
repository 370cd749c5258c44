// The inside of a Suspension, for the code that may see hinted types.
#pragma once

#include <vector>

#include "debugging/context.hpp"
#include "debugging/suspension.hpp"

namespace st {

struct Suspension::State {
  [[nodiscard]] Context selected_context() const { return {vm, activations[selected]}; }
  /// So that what the user evaluates is not caught by the handlers of the guest that waits.
  void put_handlers_aside() const;

  Vm& vm;
  Stop reason;
  bool is_halt;
  Depth depth;
  std::vector<weft::Caller> activations;
  std::size_t selected = 0;
  weft::Root answer{nil()};  ///< What the signal answers, if the guest is resumed.
  Workspace browsed = {};    ///< What the last Browser was given.
  bool is_over = false;
};

}  // namespace st
