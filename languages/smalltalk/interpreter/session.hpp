// A running Smalltalk, as the command line sees it.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "browsing/browser.hpp"
#include "debugging/suspension.hpp"
#include "syntax/source.hpp"

namespace st {

struct Options {
  std::string jit;
  std::string heap;
  std::vector<std::string> class_path;
  std::vector<std::string> loads;      ///< For the caller to load() first.
  std::vector<std::string> arguments;  ///< The program's name, then what follows it.
  bool assignment_declares = false;
};

struct Outcome {
  enum class Kind { Finished, Failed, Exited };

  Kind kind = Kind::Finished;
  std::string text = {};  ///< The printed value, or the report of the failure.
  int exit_code = 0;
};

class Session {
 public:
  /// Makes a session, and calls `body` with it on a stack that is deep enough for its guests.
  /// Ends the process with the code that `body` returns.
  [[noreturn]] static void run_and_exit(const Options& options,
                                        const std::function<int(Session&)>& body);

  /// Sends `run:` or `run` to an instance of the class that the first of the arguments names.
  /// That class is in `source`, or if that is null, on the class path.
  Outcome run_application(const SourcePointer& source);

  /// Variables last from one script to the next.
  Outcome run_script(const SourcePointer& source, bool print_result);

  /// Like run_script(), with at most about so many characters of the value.
  Outcome print_briefly(const SourcePointer& source, std::size_t limit);

  /// It gets a session whose scripts run in the selected activation of the guest that waits, and
  /// returns whether that guest is to go on.
  using Debugger = std::function<bool(Session&, Suspension&)>;
  /// With none, an error, a halt or Ctrl-C stops the guest at once.
  void set_debugger(Debugger debugger);
  /// In a debugger's session: runs a script, with whose value the guest is to go on.
  Outcome prepare_answer(const SourcePointer& source);

  /// A file or a folder; see load_path(). A script sees the variables of the others.
  Outcome load(const std::string& path, Lifetime lifetime);

  /// Loads and initializes a class from the class path, if there is need and one of this name.
  Outcome load_class(const std::string& name);

  /// Puts a folder at the front of the class path.
  void search_first(const std::string& folder);

  /// Loads the paths, and runs the tests that they define. Exits with 1 unless all pass.
  Outcome run_tests(const std::vector<std::string>& paths);

  /// Ends the line of stdout, if the guest has left one unfinished.
  void end_line();

  [[nodiscard]] Browser browser() const;

  [[nodiscard]] std::string statistics() const;

 private:
  struct State;

  explicit Session(State& state, Suspension* suspension = nullptr)
      : state_(state), suspension_(suspension) {}

  template <class Guest>
  Outcome run(Guest guest);
  template <class Then>
  Outcome evaluate(const SourcePointer& source, Then then);

  State& state_;
  Suspension* suspension_;
};

/// Stops the guest that runs on this thread. Safe in a signal handler.
void interrupt_guest() noexcept;

}  // namespace st
