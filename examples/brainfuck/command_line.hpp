#pragma once

#include <stdexcept>
#include <string>
#include <vector>

namespace brainfuck {

struct CommandLine {
  bool wants_help = false;
  bool wants_version = false;
  std::string jit_options;
  std::vector<std::string> files;
};

class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Throws a UsageError that names the flag at fault.
CommandLine parse_command_line(int argc, char** argv);

}  // namespace brainfuck
