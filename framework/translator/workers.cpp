#include "translator/workers.hpp"

#include <llvm/Support/Threading.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <fstream>
#include <future>
#include <thread>
#include <vector>

namespace weft::translator {
namespace {

/// The load averages lag by a minute. The field after them counts the threads that can run now,
/// the caller among them.
bool has_own_processor() {
  std::ifstream load("/proc/loadavg");
  double average = 0;
  unsigned runnable = 0;
  load >> average >> average >> average >> runnable;
  return runnable <= std::thread::hardware_concurrency();
}

}  // namespace

void run_jobs(std::size_t count, unsigned threads, const std::function<void(std::size_t)>& job) {
  constexpr unsigned most_threads = 16;  // By then the largest piece takes longer than the rest.
  constexpr std::chrono::milliseconds pause(20);
  std::atomic<std::size_t> next = 0;
  const auto work = [&](bool yields) {
    while (next < count) {
      if (yields && !has_own_processor()) {
        std::this_thread::sleep_for(pause);
      } else if (const std::size_t taken = next++; taken < count) {
        job(taken);
      }
    }
  };
  const unsigned usable =
      std::min(llvm::hardware_concurrency().compute_thread_count(), most_threads);
  const std::size_t wanted = std::min<std::size_t>(threads != 0 ? threads : usable, count);
  std::vector<std::future<void>> helpers;
  try {
    while (helpers.size() + 1 < wanted) {
      helpers.push_back(std::async(std::launch::async, work, threads == 0));
    }
  } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): fewer threads will do.
  }
  try {
    work(false);
  } catch (...) {
    next = count;  // A helper that waits for a processor would otherwise go on waiting.
    throw;
  }
  for (std::future<void>& helper : helpers) {
    helper.get();
  }
}

}  // namespace weft::translator
