#include "weft/stack.hpp"

#include <ucontext.h>

#include <exception>

#include "support/mapping.hpp"
#include "support/sanitizer_fibers.hpp"

// Null unless the program has LeakSanitizer.
extern "C" {
[[gnu::weak]] void __lsan_register_root_region(const void* bottom, size_t size);
[[gnu::weak]] void __lsan_unregister_root_region(const void* bottom, size_t size);
}

namespace weft {
namespace {

using support::announce_switch;
using support::confirm_switch;
using support::StackExtent;

/// Has LeakSanitizer search the waiting stack. The body may call exit, and then what its callers
/// own must not look like a leak.
void set_is_root(StackExtent stack, bool is_root) {
  if (auto* const change = is_root ? __lsan_register_root_region : __lsan_unregister_root_region) {
    change(stack.bottom, stack.size);
  }
}

/// Does what swapcontext does. AddressSanitizer warns on stderr of any use of that function, even
/// if it has been told of the switch.
void switch_context(ucontext_t& present, const ucontext_t& next) {
  volatile bool has_left = false;
  getcontext(&present);
  if (!has_left) {
    has_left = true;
    setcontext(&next);
  }
}

struct Task {
  const std::function<void()>& body;
  std::exception_ptr error;
  void* saved = nullptr;  // Goes along to the new stack, where the search for leaks finds it.
};

// makecontext cannot portably pass a pointer.
thread_local Task* starting_task = nullptr;

[[gnu::no_sanitize_address]] void run_task() {
  Task& task = *starting_task;
  const StackExtent caller = confirm_switch(task.saved);
  set_is_root(caller, true);
  try {
    task.body();
  } catch (...) {
    task.error = std::current_exception();
  }
  set_is_root(caller, false);
  announce_switch(&task.saved, caller);
}

}  // namespace

void run_on_large_stack(std::size_t bytes, const std::function<void()>& body) {
  const auto stack = support::Mapping::stack(bytes);
  Task task{body, nullptr};
  ucontext_t caller{};
  ucontext_t callee{};
  getcontext(&callee);
  callee.uc_stack.ss_sp = stack.begin();
  callee.uc_stack.ss_size = stack.size();
  callee.uc_link = &caller;
  makecontext(&callee, run_task, 0);
  starting_task = &task;
  announce_switch(&task.saved, {stack.begin(), stack.size()});
  switch_context(caller, callee);
  confirm_switch(task.saved);
  starting_task = nullptr;
  if (task.error) {
    std::rethrow_exception(task.error);
  }
}

}  // namespace weft
