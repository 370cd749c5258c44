// Writing a user's file so that nothing is lost, neither by a failure nor by a wrong name.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

namespace st {

class SavedFiles {
 public:
  /// Replaces the file in one step, or else throws std::runtime_error and leaves it as it was.
  /// Contents that this object did not write are kept as `PATH.~1~`, or the next free number, and
  /// that name is returned.
  std::optional<std::string> write(const std::string& path, const std::string& text);

 private:
  std::map<std::filesystem::path, std::string> last_written_;
};

}  // namespace st
