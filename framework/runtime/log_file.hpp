// The file of the log. It has no buffer, so a crash loses nothing and a signal handler may write.
#pragma once

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <string>

#include "support/stopwatch.hpp"
#include "weft/runtime.hpp"

namespace weft::runtime {

class LogFile {
 public:
  /// Throws OptionError.
  explicit LogFile(std::string path)
      : path_(std::move(path)),
        descriptor_(open(path_.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666)) {
    if (descriptor_ < 0) {
      throw OptionError(fmt::format("cannot write the log {}: {}", path_, std::strerror(errno)));
    }
  }
  LogFile(const LogFile&) = delete;
  LogFile& operator=(const LogFile&) = delete;
  ~LogFile() {
    close(descriptor_);
    if (error_ != 0) {
      fmt::print(stderr, "weft: warning: the log {} ends early: {}\n", path_,
                 std::strerror(error_));
    }
  }

  /// Does nothing after a failure.
  void write(std::string_view text) noexcept {
    while (error_ == 0 && !text.empty()) {
      if (const ssize_t count = ::write(descriptor_, text.data(), text.size()); count >= 0) {
        text.remove_prefix(count);
      } else if (errno != EINTR) {
        error_ = errno;
      }
    }
  }

  /// Since it was opened.
  [[nodiscard]] double seconds() const { return stopwatch_.seconds(); }

 private:
  std::string path_;
  int descriptor_;
  int error_ = 0;
  support::Stopwatch stopwatch_;
};

}  // namespace weft::runtime
