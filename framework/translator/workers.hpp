// Runs jobs on the processors that the rest of the build leaves idle.
//
// Make and Ninja count the translator as one job, and only some of their versions can lend it more.
// So one thread always works, and each other takes a job only while a processor is idle.
#pragma once

#include <cstddef>
#include <functional>

namespace weft::translator {

/// Calls `job` with each number below `count`, starting them in order. If `threads` is not 0, that
/// many work, whatever the load. Throws what a job has thrown.
void run_jobs(std::size_t count, unsigned threads, const std::function<void(std::size_t)>& job);

}  // namespace weft::translator
