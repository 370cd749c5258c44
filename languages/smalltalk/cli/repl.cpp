#include "cli/repl.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <clocale>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <iostream>
#include <memory>
#include <optional>
#include <utility>

#include "cli/commands.hpp"
#include "cli/debugger.hpp"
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
  explicit Repl(Session& session) : top_(session), session_(&session) {
    if (isatty(STDIN_FILENO) != 0) {
      std::setlocale(LC_CTYPE, "C.UTF-8");  // Source is UTF-8, whatever the user's locale.
      editor_ = std::make_unique<LineEditor>([this](const std::string& line) {
        return complete(session_->browser(), pending_.text() + '\n' + line);
      });
      session.end_line();
      fmt::print("Weft Smalltalk " VERSION ". Type :help for help.\n");
    }
    session.set_debugger(std::bind_front(&Repl::debug, this));
  }
  Repl(const Repl&) = delete;
  Repl& operator=(const Repl&) = delete;
  ~Repl() { top_.set_debugger(nullptr); }

  int run() {
    while (const std::optional<std::string> input = next_input(top_, "st> ")) {
      const Outcome outcome = respond(top_, nullptr, *input);
      if (outcome.kind == Outcome::Kind::Exited) {
        return outcome.exit_code;
      }
    }
    return has_failed_ && !editor_ ? EXIT_FAILURE : EXIT_SUCCESS;
  }

 private:
  /// Reads input on top of a guest that waits, and returns whether that is to go on. Most errors
  /// are slips, so after one the debugger is entered only if the next input is a command of its
  /// own.
  bool debug(Session& session, Suspension& suspension) {
    session.end_line();
    show({Outcome::Kind::Failed, suspension.take_report()});
    Debugger debugger(session, suspension);
    bool is_entered = suspension.is_halt();
    if (editor_ && !held_input_) {
      show({Outcome::Kind::Finished,
            is_entered ? debugger.show_selected() + "\n(:resume goes on, and :help lists the rest.)"
                       : "(:debug looks into it. New statements abandon it.)"});
    }
    while (!debugger.has_ended()) {
      const std::optional<std::string> input = next_input(session, is_entered ? "debug> " : "st> ");
      const std::optional<CommandCall> call = input ? parse_command(*input) : std::nullopt;
      is_entered = is_entered || (call && call->is_for_debugger());
      const bool runs_program = !call || call->name == ":load" || call->name == ":time";
      if (!input || (runs_program && !is_entered) || (call && call->name == ":quit")) {
        held_input_ = input;
        return false;
      }
      respond(session, &debugger, *input);
    }
    return debugger.resumes();
  }

  std::optional<std::string> next_input(Session& session, const char* prompt) {
    if (held_input_ || has_input_ended_) {
      return std::exchange(held_input_, std::nullopt);
    }
    // Between evaluations Ctrl-C must not exit. Piped input keeps the default, which exits.
    const InterruptHandler cancel(editor_ ? +[](int) {} : SIG_DFL);
    session_ = &session;
    const std::optional<std::string> input = read_input(prompt);
    has_input_ended_ = !input;
    if (input && editor_) {
      editor_->remember(*input);
    }
    return input;
  }

  Line read_line(const char* prompt) {
    if (editor_) {
      return editor_->read(prompt);
    }
    std::string text;
    return std::getline(std::cin, text) ? Line{Line::Kind::Text, text} : Line{Line::Kind::End};
  }

  std::optional<std::string> read_input(const char* prompt) {
    pending_ = {};
    while (true) {
      const Line line = read_line(pending_.text().empty() ? prompt : "  > ");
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

  /// Carries out the input, and shows what came of it.
  Outcome respond(Session& session, Debugger* debugger, const std::string& input) {
    const Outcome outcome = [&]() -> Outcome {
      const InterruptHandler stop([](int) { interrupt_guest(); });
      try {
        const std::optional<CommandCall> call = parse_command(input);
        if (!call) {
          return evaluate_and_print(session, typed_source(input));
        }
        return debugger != nullptr && call->is_for_debugger()
                   ? debugger->run(*call)
                   : Commands(session, saved_files_).run(*call);
      } catch (const std::runtime_error& error) {
        return {Outcome::Kind::Failed, error.what()};
      }
    }();
    session.end_line();
    show(outcome);
    has_failed_ = has_failed_ || outcome.kind == Outcome::Kind::Failed;
    return outcome;
  }

  Session& top_;
  Session* session_;  ///< The one that the input which is being read is for.
  SavedFiles saved_files_;
  /// An input that has abandoned a guest, and is carried out once that has unwound.
  std::optional<std::string> held_input_;
  bool has_input_ended_ = false;
  bool has_failed_ = false;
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
