#include "heap/lemming.hpp"

#include <fmt/format.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <system_error>

#include "weft/heap.hpp"

namespace weft::heap {
namespace {

// The program's crash handlers, exit handlers and buffered output belong to the parent.
[[noreturn]] void be_lemming(const std::function<void()>& collection) {
  for (const int crash : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT}) {
    std::signal(crash, SIG_DFL);
  }
  try {
    collection();
  } catch (const std::exception& error) {
    fmt::print(stderr, "lemming: {}\n", error.what());
    std::_Exit(EXIT_FAILURE);
  }
  std::_Exit(EXIT_SUCCESS);
}

}  // namespace

void send_lemming(const std::function<void()>& collection) {
  const pid_t child = fork();
  if (child < 0) {
    throw std::system_error(errno, std::generic_category(), "cannot fork a lemming");
  }
  if (child == 0) {
    be_lemming(collection);
  }
  int status = 0;
  while (waitpid(child, &status, 0) < 0) {
    if (errno != EINTR) {
      throw std::system_error(errno, std::generic_category(), "cannot wait for a lemming");
    }
  }
  if (status != 0) {
    throw HeapCorruption(fmt::format("the lemming {}; this heap is as it was before the collection",
                                     WIFSIGNALED(status)
                                         ? fmt::format("died of signal {}", WTERMSIG(status))
                                         : "found a fault"));
  }
}

}  // namespace weft::heap
