// A host program that uses and ends its runtime in one of several awkward ways.
// usage: faults-host WAY
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cinttypes>
#include <csetjmp>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <latch>
#include <map>
#include <string_view>
#include <thread>

#include "loops.hpp"

namespace faults {
namespace {

constexpr const char* eager = "budget=100,threshold=2,tier2_threshold=4";

void print_count() { std::printf("%" PRId64 "\n", count(0)); }

void reach_tier2(const weft::Runtime& runtime) {
  while (runtime.statistics().tier2_units == 0) {
    count(0);
  }
}

/// It is destroyed after the statics of the back end would be, which is loaded later.
void with_static_runtime() {
  static const weft::Runtime runtime(eager);
  reach_tier2(runtime);
  print_count();
}

void exit_within_compiled_code() {
  const weft::Runtime runtime(eager);
  print_count();
  loop(1, rounds, [](int64_t round) {
    if (round == rounds - 1) {
      std::exit(EXIT_SUCCESS);
    }
    return 0;
  });
  std::abort();
}

void exit_while_another_thread_compiles() {
  static std::latch is_compiling(1);
  std::thread([] {
    const weft::Runtime runtime(eager);
    reach_tier2(runtime);
    is_compiling.count_down();
    for (int64_t number = 1;; ++number) {
      count(number);
    }
  }).detach();
  is_compiling.wait();
  print_count();
}

/// That unwinds the stack as an exception does, but no handler of a type may stop it.
void end_thread_within_compiled_code() {
  struct PrintsAtEnd {
    ~PrintsAtEnd() { print_count(); }
  };
  std::thread([] {
    const weft::Runtime runtime(eager);
    const PrintsAtEnd witness;
    loop(1, rounds, [](int64_t round) {
      try {
        if (round == rounds - 1) {
          pthread_exit(nullptr);
        }
      } catch (const std::exception&) {
        std::abort();
      }
      return 0;
    });
    std::abort();
  }).join();
}

/// Returns just after tier 2 has been given its first job, which takes long, as it loads LLVM.
void start_compiling() { count(0); }

/// The child goes on to tier 2 by itself, and ends as any process does.
void in_child_process() {
  const weft::Runtime runtime(eager);
  start_compiling();
  if (fork() == 0) {
    reach_tier2(runtime);
    std::exit(count(0) + count(1) == 2 * sum_of_rounds ? EXIT_SUCCESS : EXIT_FAILURE);
  }
  if (int status = 0; wait(&status) > 0 && status == 0) {
    print_count();
  }
}

/// Both have the loop's code in the same pages, and each gives its guard a bridge of its own.
void grow_code_on_both_sides_of_a_fork() {
  const weft::Runtime runtime("sync,budget=100,threshold=2,bridge_threshold=2,tier=1");
  const auto scaled = [](int64_t factor) {
    return loop(4, rounds, [factor](int64_t round) { return round * weft::promote(factor); });
  };
  scaled(1);
  const pid_t child = fork();
  int status = 0;
  if (child != 0) {
    wait(&status);
  }
  const int64_t factor = child == 0 ? 2 : 3;
  const bool is_right = scaled(factor) == factor * sum_of_rounds && scaled(1) == sum_of_rounds &&
                        runtime.statistics().bridges > 0;
  if (child == 0) {
    std::_Exit(is_right ? EXIT_SUCCESS : EXIT_FAILURE);
  }
  if (is_right && status == 0) {
    print_count();
  }
}

void exit_at_once_while_compiling() {
  std::atexit(print_count);
  const weft::Runtime runtime(eager);
  start_compiling();
  runtime.exit(EXIT_SUCCESS);
}

/// The process ends with its last thread, so the JIT must leave none behind.
void end_main_thread() {
  static const weft::Runtime runtime(eager);
  reach_tier2(runtime);
  print_count();
  pthread_exit(nullptr);
}

/// The handler runs after the runtime has been destroyed.
void run_guest_in_exit_handler() {
  std::atexit(print_count);
  static const weft::Runtime runtime(eager);
  reach_tier2(runtime);
}

void tick_every(suseconds_t microseconds, void (*handler)(int)) {
  std::signal(SIGALRM, handler);
  const itimerval period{{0, microseconds}, {0, microseconds}};
  setitimer(ITIMER_REAL, &period, nullptr);
}

/// The handler often comes while the guest's values are on their way to or from the run time.
void run_guest_in_signal_handler() {
  static volatile std::sig_atomic_t ticks = 0;
  const weft::Runtime runtime(
      "budget=100,threshold=2,tracelet_threshold=1000000000,bridge_threshold=1000000000,tier=1");
  const auto zigzag = [](int64_t round) { return round % 2 == 0 ? count(1) : -sum_of_rounds; };
  loop(2, 10, zigzag);
  tick_every(200,
             [](int) { ticks = ticks + (loop(3, 3, [](int64_t) { return 1; }) == 3 ? 1 : 0); });
  int64_t sum = 0;
  while (ticks < 2000) {
    sum += loop(2, 10, zigzag);
  }
  tick_every(0, SIG_IGN);
  if (sum == 0 && runtime.statistics().exits > 0) {
    print_count();
  }
}

/// The guest only computes, so it may be left at any moment. Meanwhile the JIT traces and compiles.
void leave_guest_from_signal_handler() {
  static sigjmp_buf time_is_up;
  static volatile std::sig_atomic_t runs = 0;
  const weft::Runtime runtime("sync,budget=100,threshold=50,tier=1");
  count(0);
  sigsetjmp(time_is_up, 1);  // NOLINT(cert-err52-cpp)
  runs = runs + 1;
  tick_every(0, SIG_IGN);
  if (runs < 500) {
    tick_every(20 + (runs % 100), [](int) { siglongjmp(time_is_up, 1); });
    loop(runs, -1, [](int64_t round) { return round; });
  }
  const std::uint64_t before = runtime.statistics().traces;
  count(runs);
  if (runtime.statistics().traces > before) {
    print_count();
  }
}

void limit_data_to(rlim_t megabytes) {
  const rlimit limit{megabytes << 20, megabytes << 20};
  setrlimit(RLIMIT_DATA, &limit);
}

void without_room_for_a_runtime() {
  limit_data_to(2);
  print_count();
}

void fill_memory_from_compiled_code() {
  struct Link {
    Link* next;
  };
  static Link* volatile list = nullptr;
  const weft::Runtime runtime("budget=100,threshold=2,tier=1");
  print_count();
  limit_data_to(400);
  loop(1, INT64_MAX, [](int64_t) {
    list = new Link{list};
    return 0;
  });
}

}  // namespace
}  // namespace faults

int main(int /*argc*/, char** argv) {
  using namespace faults;
  const std::map<std::string_view, void (*)()> ways = {
      {"static_runtime", with_static_runtime},
      {"exit_within_compiled_code", exit_within_compiled_code},
      {"exit_while_another_thread_compiles", exit_while_another_thread_compiles},
      {"end_thread_within_compiled_code", end_thread_within_compiled_code},
      {"child_process", in_child_process},
      {"both_sides_of_a_fork", grow_code_on_both_sides_of_a_fork},
      {"exit_at_once_while_compiling", exit_at_once_while_compiling},
      {"guest_in_signal_handler", run_guest_in_signal_handler},
      {"leave_guest_from_signal_handler", leave_guest_from_signal_handler},
      {"end_main_thread", end_main_thread},
      {"guest_in_exit_handler", run_guest_in_exit_handler},
      {"no_room_for_a_runtime", without_room_for_a_runtime},
      {"fill_memory", fill_memory_from_compiled_code}};
  ways.at(argv[1])();
}
