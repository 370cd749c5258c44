#pragma once

#include <string>
#include <vector>

namespace weft::inspect {

/// Runs a program, on this process's own streams, with a log and those extra stages in it. Answers
/// its exit status as a shell would. Ctrl-C stops only the program. Throws Error if no log comes of
/// it.
int run_with_log(std::vector<std::string> command, const std::string& log,
                 const std::vector<std::string>& stages);

}  // namespace weft::inspect
