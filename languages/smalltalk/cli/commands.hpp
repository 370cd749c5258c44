// The REPL's commands, such as `:load FILE`.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "cli/saving.hpp"
#include "interpreter/session.hpp"

namespace st {

/// What follows the name of a command.
enum class Operand { Nothing, Path, Code, Class, Method, Number };

struct CommandCall {
  std::string name;  ///< With its colon.
  std::string argument;

  /// Nothing, if there is no such command.
  [[nodiscard]] Operand operand() const;
  [[nodiscard]] bool is_for_debugger() const;
  /// Throws std::runtime_error unless there is such a command, and it takes such an argument.
  void check() const;
};

/// Empty unless the input starts with a colon.
std::optional<CommandCall> parse_command(const std::string& input);

std::vector<std::string> command_names();

/// The parts of `Point>>x` or `Point class >> #x:y:`. The selector may be empty.
struct MethodName {
  std::string class_name;
  bool is_class_side;
  std::string selector;
};

std::optional<MethodName> parse_method_name(const std::string& text);

/// Replaces a leading `~` or `~user` with that home folder, if there is one.
std::string expand_home(const std::string& path);

class Commands {
 public:
  Commands(Session& session, SavedFiles& saved_files)
      : session_(session), saved_files_(saved_files) {}

  /// Throws std::runtime_error for a call that cannot be carried out.
  Outcome run(const CommandCall& call);

 private:
  Outcome load(const std::filesystem::path& path);
  Outcome time(const std::string& statements);
  Outcome source(const std::string& method);
  Outcome save(const std::string& path);

  Session& session_;
  SavedFiles& saved_files_;
};

}  // namespace st
