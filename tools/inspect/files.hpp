// Files that the user names, and the interpreter's sources that a log names.
#pragma once

#include <fstream>

#include "log.hpp"

namespace weft::inspect {

/// Throws an Error that says why the file cannot be read.
std::ifstream open_to_read(const std::string& path);
std::string_view without_byte_order_mark(std::string_view text);

/// Returns a relative path if the file lies under the working directory, and else the same path.
std::string short_path(const std::string& path);
/// Returns "file:line", or "" if the source line is not known.
std::string source_line_text(const Source& source);

/// Reads each source once. A file that has gone has no lines.
class SourceFiles {
 public:
  const std::vector<std::string>& lines_of(const std::string& path);
  /// Returns the text of that source line, without its indentation.
  std::string_view text_of(const Source& source);

 private:
  std::map<std::string, std::vector<std::string>> files_;
};

}  // namespace weft::inspect
