#pragma once

#include <optional>
#include <string>

namespace weft::inspect {

/// Runs the passes in a comma-separated list, or else all, on the trace in a file or, for "-", on
/// stdin. Answers the result as text. Throws Error.
std::string optimize_file(const std::string& path, const std::optional<std::string>& passes);

}  // namespace weft::inspect
