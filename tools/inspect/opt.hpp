// The commands that read a text trace from a file or, for "-", from stdin. Both throw Error.
#pragma once

#include <optional>
#include <string>

namespace weft::inspect {

/// Runs the passes in a comma-separated list, or else all of them, and returns the result as text.
std::string optimize_file(const std::string& path, const std::optional<std::string>& passes);

/// Returns the parts of each line as JSON, so that a script need not know the syntax.
std::string parse_file(const std::string& path);

}  // namespace weft::inspect
