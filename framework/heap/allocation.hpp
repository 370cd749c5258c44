// Allocation off the fast path.
#pragma once

#include "heap/state.hpp"

namespace weft::heap {

/// Throws OutOfMemory unless the budget admits `words` more.
void require_budget(HeapState& heap, std::size_t words);

enum class Placement { Anywhere, Old };

/// A copy with no hash and no flags. The caller has checked the budget. Throws OutOfMemory.
Object copy_of(HeapState& heap, Object original, Placement placement);

}  // namespace weft::heap
