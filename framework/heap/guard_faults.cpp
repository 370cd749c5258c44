#include "heap/guard_faults.hpp"

#include <atomic>
#include <csignal>
#include <memory>

#include "heap/state.hpp"
#include "support/messages.hpp"
#include "support/thread_key.hpp"

namespace weft::heap {
namespace {

bool is_in_running_guard(const void* address) {
  if (hot.heap == nullptr || !hot.heap->stacks.running->memory) {
    return false;
  }
  const std::span<std::byte> guard = hot.heap->stacks.running->memory->guard();
  return reinterpret_cast<std::uintptr_t>(address) -
             reinterpret_cast<std::uintptr_t>(guard.data()) <
         guard.size();
}

void on_fault(int number, siginfo_t* info, void* /*context*/) {
  if (info->si_code > 0 && hot.heap != nullptr && hot.heap->stacks.seals.break_at(info->si_addr)) {
    return;
  }
  if (info->si_code > 0 && is_in_running_guard(info->si_addr)) {
    support::fatal(
        "a guest stack has overflowed\n"
        "  cure: call weft::check_guest_stack() where the guest recurses, or make the stack "
        "larger");
  }
  std::signal(number, SIG_DFL);
  if (info->si_code <= 0) {  // It was sent, and so will not repeat by itself as a fault does.
    std::raise(number);
  }
}

/// The handler needs a stack of its own, since the one that has faulted is full.
class SignalStack {
 public:
  SignalStack() {
    const stack_t stack{.ss_sp = memory_.begin(), .ss_flags = 0, .ss_size = memory_.size()};
    sigaltstack(&stack, nullptr);
  }
  SignalStack(const SignalStack&) = delete;
  SignalStack& operator=(const SignalStack&) = delete;
  ~SignalStack() {
    if (stack_t stack{}; sigaltstack(nullptr, &stack) == 0 && stack.ss_sp == memory_.begin()) {
      stack.ss_flags = SS_DISABLE;
      sigaltstack(&stack, nullptr);
    }
  }

 private:
  support::Mapping memory_{megabyte};
};

/// A process has only one handler. It is removed at the end, since its library may be unloaded.
class Handler {
 public:
  Handler() {
    key_.create([](void* stack) { delete static_cast<SignalStack*>(stack); });
  }
  Handler(const Handler&) = delete;
  Handler& operator=(const Handler&) = delete;
  ~Handler() {
    has_ended = true;
    if (hot.heap != nullptr) {
      hot.heap->stacks.seals.break_all();  // An exit handler may yet run the guest.
    }
    if (is_installed()) {
      std::signal(SIGSEGV, SIG_DFL);
    }
    key_.destroy();
  }

  [[nodiscard]] bool serve_this_thread() const {
    if (struct sigaction action = present(); action.sa_handler == SIG_DFL && !has_ended) {
      action.sa_sigaction = on_fault;
      action.sa_flags = SA_SIGINFO | SA_ONSTACK;
      sigaction(SIGSEGV, &action, nullptr);
    }
    if (!is_installed()) {
      return false;
    }
    if (stack_t stack{}; sigaltstack(nullptr, &stack) == 0 && stack.ss_flags == SS_DISABLE) {
      key_.set(std::make_unique<SignalStack>().release());
    }
    sigset_t blocked;
    return pthread_sigmask(SIG_BLOCK, nullptr, &blocked) == 0 &&
           sigismember(&blocked, SIGSEGV) == 0;
  }

 private:
  static struct sigaction present() {
    struct sigaction action{};
    sigaction(SIGSEGV, nullptr, &action);
    return action;
  }
  static bool is_installed() { return present().sa_sigaction == on_fault; }

  static inline std::atomic<bool> has_ended = false;
  support::ThreadKey key_;
};

}  // namespace

bool catch_faults() {
  try {
    static const Handler handler;
    return handler.serve_this_thread();
  } catch (const std::system_error& refusal) {
    support::warn("the overflow of a guest stack will not be explained", refusal.what());
    return false;
  }
}

}  // namespace weft::heap
