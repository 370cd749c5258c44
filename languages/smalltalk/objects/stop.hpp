// Why the whole stack is unwinding: an unhandled error, an interrupt or an exit.
#pragma once

#include <optional>
#include <string>
#include <utility>

namespace st {

class Stop {
 public:
  explicit Stop(std::string message) : report_(std::move(message)) {}
  explicit Stop(int exit_code)
      : exit_code_(exit_code), runs_ensure_blocks_(false), wants_backtrace_(false) {}

  /// For an error after which no guest code can run.
  static Stop at_once(std::string message) {
    Stop reason(std::move(message));
    reason.runs_ensure_blocks_ = false;
    return reason;
  }

  /// For Ctrl-C.
  static Stop interrupt() {
    Stop reason("Interrupted");
    reason.is_interrupt_ = true;
    return reason;
  }

  [[nodiscard]] bool is_interrupt() const { return is_interrupt_; }
  [[nodiscard]] bool runs_ensure_blocks() const { return runs_ensure_blocks_; }
  [[nodiscard]] std::optional<int> exit_code() const { return exit_code_; }

  [[nodiscard]] bool wants_backtrace() const { return wants_backtrace_; }
  void add_backtrace(const std::string& lines) {
    report_ += lines;
    wants_backtrace_ = false;
  }

  /// The message and the backtrace, or nothing if the debugger has shown them already.
  [[nodiscard]] std::string take_report() { return std::exchange(report_, {}); }

 private:
  std::string report_;
  std::optional<int> exit_code_;
  bool runs_ensure_blocks_ = true;
  bool wants_backtrace_ = true;
  bool is_interrupt_ = false;
};

}  // namespace st
