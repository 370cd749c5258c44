// What becomes of the runtimes when the process exits, or the library that holds them is unloaded.
//
// At exit() they report and stop compiling, but stay, since other threads may still be running
// their code. At dlclose() no thread is, and all is freed.
#pragma once

namespace weft::runtime {

/// A compilation may take longer than the guest did, and can end with the process. But it must not
/// outlast its library, or use an allocator whose static objects have been destroyed.
bool must_wait_for_compiler();

/// Call it before this thread enters a runtime, or makes anything that must be freed at unloading.
void prepare_for_exit();

}  // namespace weft::runtime
