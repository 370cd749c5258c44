#include "heap/lemming.hpp"

#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <memory>
#include <system_error>

#include "weft/heap.hpp"

namespace weft::heap {
namespace {

// The program's crash handlers, exit handlers and buffered output belong to the parent.
[[noreturn]] void be_lemming(const std::function<void()>& collection, bool& has_survived) {
  for (const int crash : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT}) {
    std::signal(crash, SIG_DFL);
  }
  try {
    collection();
  } catch (const std::exception& error) {
    fmt::print(stderr, "lemming: {}\n", error.what());
    std::_Exit(EXIT_FAILURE);
  }
  has_survived = true;
  std::_Exit(EXIT_SUCCESS);
}

}  // namespace

// A host that ignores SIGCHLD, or reaps its children itself, leaves no status to wait for. So the
// verdict comes through shared memory.
void send_lemming(const std::function<void()>& collection) {
  const auto unmap = [](bool* flag) { munmap(flag, sizeof(bool)); };
  void* page =
      mmap(nullptr, sizeof(bool), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (page == MAP_FAILED) {
    throw std::system_error(errno, std::generic_category(), "cannot fork a lemming");
  }
  const std::unique_ptr<bool, decltype(unmap)> has_survived(static_cast<bool*>(page));
  const pid_t child = fork();
  if (child < 0) {
    throw std::system_error(errno, std::generic_category(), "cannot fork a lemming");
  }
  if (child == 0) {
    be_lemming(collection, *has_survived);
  }
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {  // Even ECHILD waits for its end.
  }
  if (!*has_survived) {
    throw HeapCorruption(fmt::format("the lemming {}; this heap is as it was before the collection",
                                     WIFSIGNALED(status)
                                         ? fmt::format("died of signal {}", WTERMSIG(status))
                                         : "found a fault"));
  }
}

}  // namespace weft::heap
