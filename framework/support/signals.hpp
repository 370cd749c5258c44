// Lets the JIT do what would raise a signal, without disturbing the handlers of its host.
#pragma once

#include <csignal>
#include <ctime>
#include <initializer_list>

namespace weft::support {

/// Keeps some signals from this thread while it lives. A signal handler may use it.
class BlockedSignals {
 public:
  static BlockedSignals all() {
    sigset_t set;
    sigfillset(&set);
    return BlockedSignals(set);
  }
  /// The signals that come from outside. A handler may leave by siglongjmp, as a REPL's does
  /// at Ctrl-C. That is safe while the interpreter only computes, but the JIT may be inside malloc
  /// just then.
  static sigset_t interruptions() {
    sigset_t set;
    sigfillset(&set);
    for (const int number : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, SIGSYS, SIGPROF}) {
      sigdelset(&set, number);
    }
    return set;
  }
  static BlockedSignals only(std::initializer_list<int> numbers) {
    sigset_t set;
    sigemptyset(&set);
    for (const int number : numbers) {
      sigaddset(&set, number);
    }
    return BlockedSignals(set);
  }
  explicit BlockedSignals(const sigset_t& set) : blocked_(set) {
    pthread_sigmask(SIG_BLOCK, &blocked_, &before_);
  }
  BlockedSignals(const BlockedSignals&) = delete;
  BlockedSignals& operator=(const BlockedSignals&) = delete;
  ~BlockedSignals() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

  /// Drops the blocked signals that have arrived, so that they are never delivered.
  void discard_pending() const {
    const timespec at_once{};
    while (sigtimedwait(&blocked_, nullptr, &at_once) > 0) {
    }
  }

 private:
  sigset_t blocked_;
  sigset_t before_{};
};

/// True within any signal handler, unless that was installed with SA_NODEFER.
inline bool is_any_signal_blocked() {
  sigset_t blocked;
  sigemptyset(&blocked);
  pthread_sigmask(SIG_BLOCK, nullptr, &blocked);
  return sigisemptyset(&blocked) == 0;
}

}  // namespace weft::support
