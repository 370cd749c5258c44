#include "cli/repl.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <clocale>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <memory>
#include <optional>

#include "cli/commands.hpp"
#include "cli/input.hpp"
#include "cli/line_editor.hpp"

namespace st {
namespace {

/// Handles Ctrl-C while it lives. A read that is waiting fails with EINTR.
class InterruptHandler {
 public:
  explicit InterruptHandler(void (*handler)(int)) {
    struct sigaction action{};
    action.sa_handler = handler;
    sigaction(SIGINT, &action, &previous_);
  }
  InterruptHandler(const InterruptHandler&) = delete;
  InterruptHandler& operator=(const InterruptHandler&) = delete;
  ~InterruptHandler() { sigaction(SIGINT, &previous_, nullptr); }

 private:
  struct sigaction previous_{};
};

class Repl {
 public:
  explicit Repl(Session& session) : session_(session), commands_(session) {
    if (isatty(STDIN_FILENO) != 0) {
      std::setlocale(LC_CTYPE, "C.UTF-8");  // Source is UTF-8, whatever the user's locale.
      editor_ = std::make_unique<LineEditor>([this](const std::string& line) {
        return complete(session_.browser(), pending_.text() + '\n' + line);
      });
      session.end_line();
      fmt::print("Weft Smalltalk " VERSION ". Type :help for help.\n");
    }
  }

  int run() {
    // Between evaluations Ctrl-C must not exit. Piped input keeps the default, which exits.
    const InterruptHandler cancel(editor_ ? +[](int) {} : SIG_DFL);
    int exit_code = EXIT_SUCCESS;
    while (const std::optional<std::string> input = read_input()) {
      if (editor_) {
        editor_->remember(*input);
      }
      const Outcome outcome = respond(*input);
      session_.end_line();
      show(outcome);
      if (outcome.kind == Outcome::Kind::Exited) {
        return outcome.exit_code;
      }
      if (outcome.kind == Outcome::Kind::Failed && !editor_) {
        exit_code = EXIT_FAILURE;
      }
    }
    return exit_code;
  }

 private:
  Line read_line(bool is_first) {
    if (editor_) {
      return editor_->read(is_first ? "st> " : "  > ");
    }
    std::string text;
    return std::getline(std::cin, text) ? Line{Line::Kind::Text, text} : Line{Line::Kind::End};
  }

  std::optional<std::string> read_input() {
    pending_ = {};
    while (true) {
      const Line line = read_line(pending_.text().empty());
      if (line.kind == Line::Kind::End) {
        return pending_.text().empty() ? std::nullopt : std::optional(pending_.text());
      }
      if (line.kind == Line::Kind::Cancelled) {
        if (!pending_.text().empty()) {
          editor_->remember(pending_.text());  // So that a slip in its last line costs no more.
        }
        pending_ = {};
      } else if (pending_.add_line(line.text)) {
        return pending_.text();
      }
    }
  }

  Outcome respond(const std::string& input) {
    const InterruptHandler stop([](int) { interrupt_guest(); });
    try {
      const std::optional<CommandCall> call = parse_command(input);
      return call ? commands_.run(*call) : evaluate_and_print(session_, typed_source(input));
    } catch (const std::runtime_error& error) {
      return {Outcome::Kind::Failed, error.what()};
    }
  }

  Session& session_;
  Commands commands_;
  PendingInput pending_;
  std::unique_ptr<LineEditor> editor_;  ///< Null for piped input.
};

}  // namespace

void show(const Outcome& outcome) {
  std::fflush(stdout);  // What the program wrote comes before an error.
  if (!outcome.text.empty()) {
    fmt::print(outcome.kind == Outcome::Kind::Failed ? stderr : stdout, "{}\n", outcome.text);
    std::fflush(stdout);
  }
}

int run_repl(Session& session) { return Repl(session).run(); }

}  // namespace st
