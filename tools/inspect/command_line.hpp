#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace weft::inspect {

/// Each command gets the right number of operands, and only the flags that it takes.
struct CommandLine {
  std::string command;  ///< The command's name, or "help" or "version" for those flags.
  std::vector<std::string> operands;

  bool json = false;
  bool bare = false;
  std::optional<std::uint32_t> top;
  std::optional<std::uint32_t> tier;
  std::vector<std::string> stages;
  std::optional<std::string> passes;
  std::string log = "weft-log.jsonl";
  std::string output;
};

/// Throws an Error that names the command or the flag at fault.
CommandLine parse_command_line(int count, char** words);
std::string_view help_text();

/// Returns a number from 1 to `most`, or throws an Error that says what the number was for.
std::uint32_t parse_number(std::string_view text, std::string_view what,
                           std::uint32_t most = UINT32_MAX);

}  // namespace weft::inspect
