#pragma once

#include <optional>
#include <string>
#include <vector>

namespace st {

struct CommandLine {
  bool wants_help = false;
  bool wants_version = false;
  std::optional<std::string> text;  ///< The texts of all -e flags, as a row of statements.
  std::vector<std::string> class_path;
  std::vector<std::string> loads;  ///< Files and folders to load before all else.
  std::vector<std::string> tests;
  std::string jit_options;
  std::string heap_options;
  std::vector<std::string> arguments;  ///< The program, and all that follows it.
};

/// Throws a std::invalid_argument that names the flag at fault.
CommandLine parse_command_line(int argc, char** argv);

}  // namespace st
