// The files that a program has open, with the three standard streams.
//
// All buffering is C's, so the REPL and a program can take turns at stdin, and all that writes to
// stdout stays in order. What fails throws std::system_error; text that is not UTF-8 gives EILSEQ.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace st {

/// Throws the std::system_error for errno, unless `succeeded`.
void check_errno(bool succeeded);

class OpenFile {
 public:
  /// Is told how many bytes have come so far, and may throw to end the reading.
  using SizeCheck = void (*)(std::size_t);

  /// It owns any stream but a standard one.
  OpenFile(std::FILE* stream, std::string name, bool is_writable);
  OpenFile(const OpenFile&) = delete;
  OpenFile& operator=(const OpenFile&) = delete;
  ~OpenFile();

  [[nodiscard]] const std::string& name() const { return name_; }

  /// Each is empty at the end of the file, and waits for no more input than it needs.
  std::optional<std::uint8_t> next_byte();
  std::optional<std::uint8_t> peek_byte();
  std::optional<char32_t> next_character();
  std::optional<char32_t> peek_character();
  /// Without its LF, CR or CRLF.
  std::optional<std::string> next_line(SizeCheck check_size);

  /// Fewer than `count` only at the end of the file.
  std::string next_bytes(std::size_t count, SizeCheck check_size);
  std::string remaining_text(SizeCheck check_size);

  void write(std::string_view bytes);
  /// Writes each CR or CRLF as one LF, even if an earlier call has brought the CR.
  void write_lines(std::string_view text);
  void flush();
  /// Like flush, but a failure is left for close to report.
  void try_flush() noexcept;
  /// Whether nothing has been written since the last line ended.
  [[nodiscard]] bool is_at_line_start() const { return last_byte_ == '\n'; }

  [[nodiscard]] std::int64_t position() const;
  void set_position(std::int64_t position);
  std::int64_t size();
  void truncate(std::int64_t size);

  /// Only flushes a standard stream. Any other is closed even if this throws.
  void close();

 private:
  void skip_byte_order_mark();
  /// The bytes of the next character, which may be invalid. Empty at the end of the file.
  std::string next_sequence();
  void put_back(std::string_view bytes);

  std::FILE* stream_;
  std::string name_;
  bool is_writable_;
  bool is_at_start_ = true;  ///< Nothing has been read yet, so a byte order mark may come.
  bool follows_cr_ = false;  ///< The last write was by write_lines, and ended in a CR.
  char last_byte_ = '\n';
  int lost_write_error_ = 0;  ///< The errno of a try_flush that failed.
};

class OpenFiles {
 public:
  /// The standard streams have the numbers 0 to 2, and stay open.
  static constexpr std::size_t standard_count = 3;

  OpenFiles();

  /// Returns the lowest number that is free. As in Pharo, a file that is opened for writing is
  /// created if need be, but not emptied.
  std::size_t open(const std::string& path, bool for_writing);
  /// Throws EBADF if no file has this number.
  OpenFile& at(std::size_t number);
  OpenFile& out() { return *files_[1]; }
  OpenFile& err() { return *files_[2]; }
  void close(std::size_t number);

  /// Lets a file be read or measured although a stream that wrote it was left open.
  void flush_files() noexcept;
  /// For the end of a program. Throws std::runtime_error if some file could not be written.
  void close_files();

  int last_error = 0;  ///< The errno of the last primitive that failed.

 private:
  std::vector<std::unique_ptr<OpenFile>> files_;  ///< By number; null where one is free.
};

}  // namespace st
