// Files that the user names, and the interpreter's sources that a log names.
#pragma once

#include <fstream>

#include "log.hpp"

namespace weft::inspect {

/// Throws Error.
std::ifstream open_to_read(const std::string& path);
std::string_view without_byte_order_mark(std::string_view text);

/// Relative, if the file lies under the working directory.
std::string short_path(const std::string& path);
/// "file:line", or "" if it is not known.
std::string place_text(const Source& source);

/// Reads each source once. A file that has gone has no lines.
class SourceFiles {
 public:
  const std::vector<std::string>& lines_of(const std::string& path);
  /// Without its indentation.
  std::string_view text_of(const Source& source);

 private:
  std::map<std::string, std::vector<std::string>> files_;
};

}  // namespace weft::inspect
