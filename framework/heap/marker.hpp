// Finds the live objects of old space, with a stack of its own in place of recursion.
//
// It replaces each reference to a forwarder as it passes, so no forwarder is marked. An instance
// marks its class. At the end nothing that is alive refers to anything that is not: ephemerons have
// fired, and weak slots, weak roots, class entries and pins of the dead are cleared.
#pragma once

#include "heap/bitmap.hpp"
#include "heap/state.hpp"

namespace weft::heap {

/// Young space must be empty, and `marks` clear.
void mark_live_objects(HeapState& heap, Bitmap& marks);

}  // namespace weft::heap
