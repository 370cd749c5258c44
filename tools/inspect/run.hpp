#pragma once

#include <string>
#include <vector>

namespace weft::inspect {

/// Runs a program on this process's own streams, and has it write a log with those extra stages.
/// Returns its exit status as a shell would. Ctrl-C stops only the program. Throws Error if the
/// program writes no log.
int run_with_log(std::vector<std::string> command, const std::string& log,
                 const std::vector<std::string>& stages);

}  // namespace weft::inspect
