// Work that a guard leaves to the run time. Code hands over only the variables that it needs, each
// once. Constants, and all that the trace did without, are kept here and cost the code nothing.
#pragma once

#include <deque>

#include "code/link.hpp"
#include "ir/trace.hpp"

namespace weft::code {

struct Recovery {
  /// All that it keeps, and the guard's new snapshot, lie in `memory`.
  explicit Recovery(std::pmr::memory_resource* memory = std::pmr::get_default_resource())
      : inputs(memory), snapshot{decltype(snapshot.deferred)(memory), decltype(inputs)(memory)} {}

  std::pmr::vector<ir::Value> inputs;  ///< The variables 0, 1, 2...
  ir::Snapshot snapshot;               ///< The guard's own, in terms of those.

  /// Takes the guard's snapshot, and leaves it one of just the inputs. False, with the guard
  /// unchanged, if the slots cannot hold all the variables. One `scratch` serves a whole trace.
  bool take_from(ir::Operation& guard, ir::Renaming& scratch);
};

/// Tier 2 finds more that an exit must do, such as writing back the frame of a peeled loop. For a
/// guard that never has failed, that is not worth compiling: it leaves through this link instead.
struct Detour : LinkOf<LinkTag::Detour> {
  Recovery recovery;
  ir::Link* target = nullptr;

  /// Leaves in `slots` what the target takes.
  void run(ir::Word* slots, std::byte* locals) const;
};

/// Gives a detour to each guard that has work to do, and has never failed.
void add_detours(ir::Trace& trace, std::deque<Detour>& detours);

}  // namespace weft::code
