#include "cli/repl.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <clocale>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <memory>
#include <optional>

#include "cli/line_editor.hpp"
#include "syntax/lexer.hpp"

namespace st {
namespace {

constexpr std::string_view help =
    R"(Type statements or class definitions. An assignment declares its variable.
  :help             this text
  :load FILE        run a script, or define the class of a .som file
  :time STATEMENTS  run them, and show how long that took
  :methods CLASS    list the methods of a class
  :stats            figures of the JIT and the heap
  :quit             leave, as Ctrl-D does
Tab completes a name. Ctrl-C stops what is running.)";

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

SourcePointer typed(const std::string& text) {
  return std::make_shared<Source>("input", text, SourceForm{.lifetime = Lifetime::Transient});
}

class Repl {
 public:
  explicit Repl(Session& session) : session_(session) {
    if (isatty(STDIN_FILENO) != 0) {
      std::setlocale(LC_CTYPE, "C.UTF-8");  // Source is UTF-8, whatever the user's locale.
      editor_ = std::make_unique<LineEditor>(session);
      fmt::print("Weft Smalltalk " VERSION ". Type :help for help.\n");
    }
  }

  int run() {
    // Between evaluations Ctrl-C only ends the read. Piped input keeps the default, which exits.
    const InterruptHandler cancel(editor_ ? +[](int) {} : SIG_DFL);
    int exit_code = EXIT_SUCCESS;
    while (const std::optional<std::string> input = read_input()) {
      const Outcome outcome = respond(*input);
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

  /// Reads lines until no bracket or string is open.
  std::optional<std::string> read_input() {
    std::string input;
    OpenBrackets open;
    while (true) {
      const Line line = read_line(input.empty());
      if (line.kind == Line::Kind::End) {
        return input.empty() ? std::nullopt : std::optional(input);
      }
      if (line.kind == Line::Kind::Cancelled) {
        input.clear();
        open = {};
      } else if (!input.empty() || line.text.find_first_not_of(" \t\r") != std::string::npos) {
        input += line.text;
        open.add_line(line.text);
        if (!open.any()) {
          return input;
        }
        input += '\n';
      }
    }
  }

  Outcome respond(const std::string& input) {
    try {
      if (!input.starts_with(':')) {
        return evaluate(input);
      }
      const std::size_t gap = std::min(input.find_first_of(" \t\r"), input.size());
      const std::size_t start = std::min(input.find_first_not_of(" \t\r", gap), input.size());
      return command(input.substr(0, gap),
                     input.substr(start, input.find_last_not_of(" \t\r") + 1 - start));
    } catch (const ProgramError& error) {
      return {Outcome::Kind::Failed, error.what()};
    }
  }

  Outcome command(const std::string& name, const std::string& argument) {
    if (name == ":help") {
      return {Outcome::Kind::Finished, std::string(help)};
    }
    if (name == ":stats") {
      return {Outcome::Kind::Finished, session_.statistics()};
    }
    if (name == ":quit") {
      return {Outcome::Kind::Exited};
    }
    if (name != ":load" && name != ":methods" && name != ":time") {
      return {Outcome::Kind::Failed, "there is no command " + name + "; see :help"};
    }
    if (argument.empty()) {
      return {Outcome::Kind::Failed, name + " needs an argument; see :help"};
    }
    if (name == ":load") {
      const InterruptHandler stop([](int) { interrupt_guest(); });
      return session_.load(argument, Lifetime::Transient);
    }
    if (name == ":methods") {
      return evaluate(typed("(" + argument + ") printMethods"), false);
    }
    const auto start = std::chrono::steady_clock::now();
    Outcome outcome = evaluate(argument);
    const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
    outcome.text += fmt::format("\n{:.3f} ms", time.count());
    return outcome;
  }

  Outcome evaluate(const std::string& text) { return evaluate(typed(text), true); }

  Outcome evaluate(const SourcePointer& source, bool print_result) {
    const InterruptHandler stop([](int) { interrupt_guest(); });
    return session_.run_script(source, print_result);
  }

  Session& session_;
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
