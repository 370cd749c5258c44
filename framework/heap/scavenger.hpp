// The collector of young space. It copies what is reachable from the roots and the remembered set,
// so it costs nothing for the dead, and nothing for old space.
//
// An object is tenured when it survives a second time, or when the survivor space is full. The copy
// leaves the same forwarder behind as a become does, so young forwarders vanish as it goes.
#pragma once

#include "heap/state.hpp"

namespace weft::heap {

enum class Scavenge {
  Ordinary,
  /// Tenures all survivors, and so empties young space.
  TenureSurvivors,
  /// Empties young space for a full collection. It treats weak slots and ephemerons as strong and
  /// leaves them to the marker, which knows whether their holders are alive.
  TenureAll,
};

void scavenge_young_space(HeapState& heap, Scavenge kind);

}  // namespace weft::heap
