// The REPL's commands for a guest that waits, such as `:stack` and `:resume`.
#pragma once

#include <string>

#include "cli/commands.hpp"

namespace st {

class Debugger {
 public:
  Debugger(Session& session, Suspension& suspension) : session_(session), suspension_(suspension) {}

  /// Throws std::runtime_error for a call that cannot be carried out.
  Outcome run(const CommandCall& call);

  /// The selected activation, and the lines around the one at which it waits.
  [[nodiscard]] std::string show_selected() const;

  [[nodiscard]] bool has_ended() const { return resumes_ || abandons_ || suspension_.is_over(); }
  [[nodiscard]] bool resumes() const { return resumes_; }

 private:
  [[nodiscard]] std::string list_stack(std::size_t count) const;
  [[nodiscard]] std::string heading_of(std::size_t number) const;
  std::string list_variables();
  std::string select(std::size_t number);
  Outcome resume(const std::string& statements);

  Session& session_;
  Suspension& suspension_;
  bool resumes_ = false;
  bool abandons_ = false;
};

}  // namespace st
