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

/// The exception class for a text that is right in Pharo, but needs something that Weft lacks.
inline constexpr const char* absent_feature = "NotYetImplemented";

struct Place {
  std::size_t offset = 0;
  std::uint32_t line = 1;
};

/// A program's files are compiled once. But there is no end to what it may evaluate, or a user may
/// type, so the code of such text is freed when nothing can run it any more.
enum class Lifetime { Permanent, Transient };

/// Whose syntax a text has, and whose meaning the messages that it sends.
enum class Dialect : std::uint8_t { Pharo, Som };

struct SourceForm {
  Dialect dialect = Dialect::Pharo;
  Lifetime lifetime = Lifetime::Permanent;
  /// Lines end in CR inside Pharo, so code that it has saved expects that of its string literals.
  bool is_saved_by_pharo = false;
  std::uint32_t first_line = 1;  ///< Of a text that was cut from a file.
};

/// The text of one method or block.
struct Excerpt {
  Place start;
  std::size_t end = 0;
  std::size_t bracket = 0;  ///< The offset of the `[` that opens a Tonel method's body, or zero.
};

class Source {
 public:
  /// Drops a byte order mark and the CR of each CRLF. Throws ProgramError for invalid UTF-8.
  /// A source without a name stands for a definition that a program has made by a message.
  Source(std::string name, std::string_view text, SourceForm form = {});

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] std::string_view text() const { return text_; }
  [[nodiscard]] bool is_transient() const { return form_.lifetime == Lifetime::Transient; }
  [[nodiscard]] bool is_pharo() const { return form_.dialect == Dialect::Pharo; }
  [[nodiscard]] const SourceForm& form() const { return form_; }
  [[nodiscard]] Excerpt whole() const { return {{0, form_.first_line}, text_.size()}; }
  /// A Tonel method reads as it does inside Pharo, without the brackets around its body.
  [[nodiscard]] std::string text_of(Excerpt excerpt) const;

  /// Throws a ProgramError that shows the line, with a caret under `place`.
  [[noreturn]] void fail(Place place, std::string_view message,
                         const char* exception_class = "Error") const;

 private:
  std::string name_;
  std::string text_;
  SourceForm form_;
};

using SourcePointer = std::shared_ptr<const Source>;

/// The bytes of a file. If there are none, errno says why. `check_size` is told how many have come
/// so far, and may throw to end the reading.
std::optional<std::string> read_file(const std::string& path,
                                     void (*check_size)(std::size_t) = nullptr);

/// SOM's for a name that ends in .som, and else Pharo's.
Dialect dialect_of_file(std::string_view path);

/// Whether this is the name of a Tonel file that holds a class, a trait or an extension.
bool is_tonel_file(std::string_view path);

/// Throws ProgramError.
SourcePointer read_source(const std::string& path, Lifetime lifetime = Lifetime::Permanent);

}  // namespace st
