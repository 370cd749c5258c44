// Checks all that the collectors rely on. It follows no pointer before it has found an object
// there, so a corrupt heap gets a message rather than a crash.
#pragma once

#include <string_view>

#include "heap/state.hpp"

namespace weft::heap {

/// Throws HeapCorruption, whose text has `occasion` in it.
void verify(HeapState& heap, std::string_view occasion);

}  // namespace weft::heap
