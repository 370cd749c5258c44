// What Weft says when the system lets it down. None of the messages allocates or throws, even
// without a stderr.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <new>

namespace weft::support {

inline void warn(const char* consequence, const char* cause) noexcept {
  std::fprintf(stderr, "weft: warning: %s: %s\n", consequence, cause);
}

/// Ends a program that has misused Weft where no exception can be thrown.
[[noreturn]] inline void fatal(const char* message) noexcept {
  std::fflush(nullptr);
  std::fprintf(stderr, "weft: %s\n", message);
  std::abort();
}

/// Ends the program where it can neither throw nor go on. It skips the exit handlers, which would
/// only need more memory.
[[noreturn]] inline void exit_out_of_memory(const char* where) noexcept {
  std::fflush(nullptr);
  std::fprintf(stderr, "weft: out of memory %s\n", where);
  std::_Exit(EXIT_FAILURE);
}

/// Runs the JIT's own work, and exits if that runs out of memory. It cannot unwind instead:
/// compiled code may lie below it, or a portal whose handlers and destructors would be skipped.
template <class Work>
[[gnu::always_inline]] inline auto exiting_if_out_of_memory(const Work& work) {
  try {
    return work();
  } catch (const std::bad_alloc&) {
    exit_out_of_memory("in the JIT");
  }
}

}  // namespace weft::support
