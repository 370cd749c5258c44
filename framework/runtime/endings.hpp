// What becomes of the runtimes when the process exits, or the library that holds them is unloaded.
//
// At exit() they report and stop compiling, but stay, since other threads may still be running
// their code. At dlclose() no thread is, and all is freed.
#pragma once

namespace weft::runtime {

class Engine;

/// Has each engine that this thread is in report and stop compiling, after `first` if there is one.
void shut_down_engines(Engine* first = nullptr);

/// Call it before this thread enters a runtime, or makes anything that must be freed at unloading.
void prepare_for_exit();

}  // namespace weft::runtime
