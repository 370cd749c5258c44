// A collection that crashes has destroyed the evidence. So a forked child goes over the cliff
// first, and if it does not come back, the parent still has the heap as it was, for a debugger.
#pragma once

#include <functional>

namespace weft::heap {

/// Runs `collection` in a child process. Throws HeapCorruption if it crashes or throws there.
void send_lemming(const std::function<void()>& collection);

}  // namespace weft::heap
