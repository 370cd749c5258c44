// Compaction of a few fragmented regions in one pause.
//
// Their live objects are copied elsewhere, and leave forwarders as for a become. Then the marker is
// given the slots that it has recorded, and the roots, and replaces the forwarders as it always
// does. So none is left for the guest to see, and a language with no become need not expect any.
#pragma once

#include "heap/marker.hpp"

namespace weft::heap {

/// Empties candidates that have about `slots` references in all. Marking must have been completed
/// in this pause, and is so again afterwards.
void evacuate_some(detail::HeapState& heap, Marker& marker, const Bitmap& marks,
                   Candidates& candidates, std::size_t slots);

}  // namespace weft::heap
