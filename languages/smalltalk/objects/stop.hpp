// Why the whole stack is unwinding: an unhandled error, an interrupt or an exit.
#pragma once

#include <deque>
#include <optional>
#include <string>

#include "objects/code.hpp"

namespace st {

class Stop {
 public:
  explicit Stop(std::string message) : message_(std::move(message)) {}
  explicit Stop(int exit_code) : exit_code_(exit_code), runs_ensure_blocks_(false) {}

  /// For an error after which no guest code can run.
  static Stop at_once(std::string message) {
    Stop reason(std::move(message));
    reason.runs_ensure_blocks_ = false;
    return reason;
  }

  /// For a forked copy of the process, which unwinds only to print the backtrace.
  static Stop in_copy() {
    Stop reason = at_once("Stack trace:");
    reason.is_in_copy_ = true;
    return reason;
  }

  [[nodiscard]] bool is_in_copy() const { return is_in_copy_; }
  [[nodiscard]] bool runs_ensure_blocks() const { return runs_ensure_blocks_; }
  [[nodiscard]] std::optional<int> exit_code() const { return exit_code_; }
  [[nodiscard]] bool has_activations() const { return !innermost_.empty(); }

  /// Each activation adds itself as it ends, so nothing is kept while all goes well.
  void add_activation(const Code& code, std::size_t pc);

  /// The message, and the two ends of the backtrace.
  [[nodiscard]] std::string report() const;

 private:
  /// As text, since an ensure: block may free the code of those that have ended.
  using Activations = std::deque<std::string>;

  std::string message_;
  std::optional<int> exit_code_;
  bool runs_ensure_blocks_ = true;
  bool is_in_copy_ = false;
  Activations innermost_;
  Activations outermost_;
  std::size_t omitted_ = 0;
};

}  // namespace st
