#include "runtime/endings.hpp"

#include <cstdlib>

#include "events/sampler.hpp"
#include "runtime/entries.hpp"
#include "runtime/registries.hpp"
#include "support/allocator.hpp"

namespace weft::runtime {
namespace {

// Both exit() and dlclose() run the exit handlers and the destructor functions of a library, but in
// opposite orders. That is the only way to tell them apart.
std::atomic<bool> is_exit_prepared = false;
std::atomic<bool> has_run_exit_handler = false;
bool is_unloading = false;

/// exit() does not destroy a Runtime on the stack, which must still report and stop its compiler.
void shut_down_runtimes() {
  has_run_exit_handler = true;
  shut_down_engines();
  detail::RuntimeState::shut_down_all_unclaimed();
  Entries::begin_ending();
}

/// As a thread_local of the main thread, it ends before every static object that the guest may use.
struct ShutDownAtExit {
  ShutDownAtExit() = default;
  ShutDownAtExit(const ShutDownAtExit&) = delete;
  ShutDownAtExit& operator=(const ShutDownAtExit&) = delete;
  ~ShutDownAtExit() { shut_down_runtimes(); }
};

[[gnu::destructor]] void before_static_destructors() {
  is_unloading = is_exit_prepared && !has_run_exit_handler;
}

[[gnu::destructor(101)]] void after_static_destructors() {
  if (is_unloading) {
    Entries::end_for_unloading();
    events::Sampler::give_up_signal();
    support::LibraryPin::end_for_unloading();
    free_own_registries();
  }
}

}  // namespace

void shut_down_engines(Engine* first) {
  // A compilation may take longer than the guest did, and can end with the process. But it must not
  // outlast its library, or use an allocator whose static objects have been destroyed.
  const bool waits = is_unloading || support::has_own_allocator() || support::has_sanitizer();
  if (first != nullptr) {
    first->shut_down(waits);
  }
  Entries::for_each_engine([&](Engine& each) { each.shut_down(waits); });
}

void prepare_for_exit() {
  thread_local constinit bool is_thread_prepared = false;
  if (std::exchange(is_thread_prepared, true)) {
    return;
  }
  // A handler that a library adds before main() has begun runs too late to tell of an exit. So the
  // first other thread, whose runtime would suffer from that, adds one more.
  static constinit std::array<std::atomic<bool>, 2> has_handler{};
  if (!has_handler.at(support::is_main_thread() ? 0 : 1).exchange(true)) {
    std::atexit(&shut_down_runtimes);
    is_exit_prepared = true;
  }
  // Its destructor would keep a library from being unloaded.
  if (support::is_main_thread() && !support::is_in_shared_library()) {
    thread_local const ShutDownAtExit at_exit;
  }
}

}  // namespace weft::runtime
