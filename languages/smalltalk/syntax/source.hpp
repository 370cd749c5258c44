// Program text, and errors that point into it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace st {

/// A program cannot be read, parsed, compiled or defined. The message says where and why.
class ProgramError : public std::runtime_error {
 public:
  explicit ProgramError(const std::string& message, const char* exception_class = "Error")
      : std::runtime_error(message), exception_class_(exception_class) {}

  /// The kernel class as which a running program sees it.
  [[nodiscard]] const char* exception_class() const { return exception_class_; }

 private:
  const char* exception_class_;
};

struct Place {
  std::size_t offset = 0;
  std::uint32_t line = 1;
};

/// A program's files are compiled once. But there is no end to what it may evaluate, or a user may
/// type, so the code of such text is freed when nothing can run it any more.
enum class Lifetime { Permanent, Transient };

class Source {
 public:
  /// Drops a byte order mark and the CR of each CRLF. Throws ProgramError for invalid UTF-8.
  Source(std::string name, std::string_view text, Lifetime lifetime = Lifetime::Permanent);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] std::string_view text() const { return text_; }
  [[nodiscard]] bool is_transient() const { return lifetime_ == Lifetime::Transient; }

  /// Throws a ProgramError that shows the line, with a caret under `place`.
  [[noreturn]] void fail(Place place, std::string_view message,
                         const char* exception_class = "Error") const;

 private:
  std::string name_;
  std::string text_;
  Lifetime lifetime_;
};

using SourcePointer = std::shared_ptr<const Source>;

/// The bytes of a file. If there are none, errno says why. `check_size` is told how many have come
/// so far, and may throw to end the reading.
std::optional<std::string> read_file(const std::string& path,
                                     void (*check_size)(std::size_t) = nullptr);

/// Throws ProgramError.
SourcePointer read_source(const std::string& path, Lifetime lifetime = Lifetime::Permanent);

}  // namespace st
