// The file of the log, or perf's map. It has no buffer, so a crash loses nothing and a signal
// handler may write.
#pragma once

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <string>

#include "support/messages.hpp"
#include "support/signals.hpp"
#include "support/stopwatch.hpp"
#include "weft/runtime.hpp"

namespace weft::events {

class LogFile {
 public:
  /// Throws OptionError.
  explicit LogFile(std::string path, int truncate_or_append = O_TRUNC)
      : path_(std::move(path)),
        descriptor_(
            open(path_.c_str(), O_WRONLY | O_CREAT | truncate_or_append | O_CLOEXEC, 0666)) {
    if (descriptor_ < 0) {
      throw OptionError(fmt::format("cannot write the log {}: {}", path_, std::strerror(errno)));
    }
  }
  LogFile(const LogFile&) = delete;
  LogFile& operator=(const LogFile&) = delete;
  ~LogFile() {
    close(descriptor_);
    if (error_ != 0) {
      support::warn(("the log " + path_ + " ends early").c_str(), std::strerror(error_));
    }
  }

  /// Does nothing after a failure.
  void write(std::string_view text) noexcept {
    // A pipe without a reader, or a limit on the size of files, would end the program by these.
    const auto signals = support::BlockedSignals::only({SIGPIPE, SIGXFSZ});
    while (error_ == 0 && !text.empty()) {
      if (const ssize_t count = ::write(descriptor_, text.data(), text.size()); count >= 0) {
        text.remove_prefix(count);
      } else if (errno != EINTR) {
        error_ = errno;
        signals.discard_pending();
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

}  // namespace weft::events
