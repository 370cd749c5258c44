#include "files/open_files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <system_error>
#include <utility>

#include "syntax/unicode.hpp"

namespace st {
namespace {

constexpr std::size_t piece_size = 1 << 16;

[[noreturn]] void throw_errno(int code) { throw std::system_error(code, std::generic_category()); }

bool is_standard(const std::FILE* stream) {
  return stream == stdin || stream == stdout || stream == stderr;
}

/// Whoever feeds stdin may be waiting for a prompt, or for the answer to the last line.
void flush_output_before_waiting(const std::FILE* input) {
#ifdef __GLIBC__
  if (input->_IO_read_ptr != input->_IO_read_end) {
    return;
  }
#endif
  if (input == stdin) {
    std::fflush(stdout);
  }
}

void check_read(std::FILE* stream) {
  if (std::ferror(stream) != 0) {
    const int code = errno;
    std::clearerr(stream);  // After Ctrl-C, stdin can be read again.
    throw_errno(code);
  }
}

std::string validated(std::string text) {
  if (unicode::find_invalid(text) != std::string::npos) {
    throw_errno(EILSEQ);
  }
  return text;
}

std::optional<char32_t> decode_one(std::string_view sequence) {
  if (sequence.empty()) {
    return std::nullopt;
  }
  const auto [code, length] = unicode::decode_first(sequence);
  if (length == 0) {
    throw_errno(EILSEQ);
  }
  return code;
}

}  // namespace

void check_errno(bool succeeded) {
  if (!succeeded) {
    throw_errno(errno);
  }
}

OpenFile::OpenFile(std::FILE* stream, std::string name, bool is_writable)
    : stream_(stream), name_(std::move(name)), is_writable_(is_writable) {}

OpenFile::~OpenFile() {
  if (stream_ != nullptr && !is_standard(stream_)) {
    std::fclose(stream_);
  }
}

// ---- Reading -----------------------------------------------------------------------------------

std::optional<std::uint8_t> OpenFile::next_byte() {
  if (is_writable_) {
    throw_errno(EBADF);
  }
  is_at_start_ = false;
  flush_output_before_waiting(stream_);
  const int byte = getc_unlocked(stream_);
  if (byte == EOF) {
    check_read(stream_);
    return std::nullopt;
  }
  return byte;
}

std::optional<std::uint8_t> OpenFile::peek_byte() {
  const bool was_at_start = is_at_start_;
  const std::optional<std::uint8_t> byte = next_byte();
  if (byte) {
    std::ungetc(*byte, stream_);
  }
  is_at_start_ = was_at_start;
  return byte;
}

std::string OpenFile::next_sequence() {
  const std::optional<std::uint8_t> lead = next_byte();
  if (!lead) {
    return {};
  }
  std::string bytes(1, static_cast<char>(*lead));
  const std::size_t length = std::min(std::countl_one(*lead), 4);
  while (bytes.size() < length && std::countl_one(peek_byte().value_or(0)) == 1) {
    bytes += static_cast<char>(*next_byte());
  }
  return bytes;
}

/// C promises this for only one byte, but the C libraries of Linux take those of a character.
void OpenFile::put_back(std::string_view bytes) {
  for (std::size_t i = bytes.size(); i-- > 0;) {
    std::ungetc(static_cast<std::uint8_t>(bytes[i]), stream_);
  }
}

void OpenFile::skip_byte_order_mark() {
  if (is_at_start_) {
    if (const std::string first = next_sequence(); first != "\xEF\xBB\xBF") {
      put_back(first);
    }
  }
}

std::optional<char32_t> OpenFile::next_character() {
  skip_byte_order_mark();
  return decode_one(next_sequence());
}

std::optional<char32_t> OpenFile::peek_character() {
  skip_byte_order_mark();
  const std::string sequence = next_sequence();
  const std::optional<char32_t> character = decode_one(sequence);
  put_back(sequence);
  return character;
}

std::optional<std::string> OpenFile::next_line(SizeCheck check_size) {
  skip_byte_order_mark();
  std::optional<std::uint8_t> byte = next_byte();
  if (!byte) {
    return std::nullopt;
  }
  std::string line;
  for (; byte && byte != '\n' && byte != '\r'; byte = next_byte()) {
    line += static_cast<char>(*byte);
    if (line.size() % piece_size == 0) {
      check_size(line.size());
    }
  }
  if (byte == '\r' && peek_byte() == '\n') {
    next_byte();
  }
  return validated(std::move(line));
}

std::string OpenFile::next_bytes(std::size_t count, SizeCheck check_size) {
  std::string bytes;
  while (bytes.size() < count && peek_byte()) {
    const std::size_t done = bytes.size();
    const std::size_t piece = std::min(count - done, piece_size);
    check_size(done + piece);
    bytes.resize(done + piece);
    bytes.resize(done + std::fread(&bytes[done], 1, piece, stream_));
    is_at_start_ = false;
    check_read(stream_);
  }
  return bytes;
}

std::string OpenFile::remaining_text(SizeCheck check_size) {
  skip_byte_order_mark();
  return validated(next_bytes(std::string::npos, check_size));
}

// ---- Writing -----------------------------------------------------------------------------------

void OpenFile::write(std::string_view bytes) {
  if (!is_writable_) {
    throw_errno(EBADF);
  }
  if (bytes.empty()) {
    return;
  }
  if (stream_ == stderr) {
    std::fflush(stdout);
  }
  follows_cr_ = false;
  last_byte_ = bytes.back();
  check_errno(std::fwrite(bytes.data(), 1, bytes.size(), stream_) == bytes.size());
}

void OpenFile::write_lines(std::string_view text) {
  while (!text.empty()) {
    if (std::exchange(follows_cr_, false) && text.front() == '\n') {
      text.remove_prefix(1);
    }
    const std::size_t end = text.find('\r');
    write(text.substr(0, end));
    if (end == std::string_view::npos) {
      return;
    }
    write("\n");
    follows_cr_ = true;
    text.remove_prefix(end + 1);
  }
}

void OpenFile::try_flush() noexcept {
  if (is_writable_ && std::fflush(stream_) != 0) {
    lost_write_error_ = errno;
  }
}

void OpenFile::flush() {
  try_flush();
  if (lost_write_error_ != 0) {
    throw_errno(std::exchange(lost_write_error_, 0));
  }
}

void OpenFile::close() {
  try_flush();
  if (!is_standard(stream_)) {
    check_errno(std::fclose(std::exchange(stream_, nullptr)) == 0);
  }
  if (lost_write_error_ != 0) {
    throw_errno(std::exchange(lost_write_error_, 0));
  }
}

// ---- Positions ---------------------------------------------------------------------------------

std::int64_t OpenFile::position() const {
  const off_t position = ftello(stream_);
  check_errno(position >= 0);
  return position;
}

void OpenFile::set_position(std::int64_t position) {
  flush();
  check_errno(fseeko(stream_, position, SEEK_SET) == 0);
  is_at_start_ = position == 0;
}

std::int64_t OpenFile::size() {
  flush();
  struct stat status{};
  check_errno(fstat(fileno(stream_), &status) == 0);
  return status.st_size;
}

void OpenFile::truncate(std::int64_t size) {
  flush();
  check_errno(ftruncate(fileno(stream_), size) == 0);
  set_position(std::min(position(), size));
}

// ---- The table ---------------------------------------------------------------------------------

OpenFiles::OpenFiles() {
  files_.push_back(std::make_unique<OpenFile>(stdin, "stdin", false));
  files_.push_back(std::make_unique<OpenFile>(stdout, "stdout", true));
  files_.push_back(std::make_unique<OpenFile>(stderr, "stderr", true));
}

std::size_t OpenFiles::open(const std::string& path, bool for_writing) {
  flush_files();
  constexpr mode_t permissions = 0666;
  const int descriptor =
      ::open(path.c_str(), O_CLOEXEC | (for_writing ? O_WRONLY | O_CREAT : O_RDONLY), permissions);
  check_errno(descriptor >= 0);
  std::FILE* const stream = fdopen(descriptor, for_writing ? "wb" : "rb");
  if (stream == nullptr) {
    ::close(descriptor);
    throw_errno(ENOMEM);
  }
  auto file = std::make_unique<OpenFile>(stream, path, for_writing);
  if (struct stat status{}; fstat(descriptor, &status) == 0 && S_ISDIR(status.st_mode)) {
    throw_errno(EISDIR);
  }
  const std::size_t number = std::find(files_.begin(), files_.end(), nullptr) - files_.begin();
  files_.resize(std::max(files_.size(), number + 1));
  files_[number] = std::move(file);
  return number;
}

OpenFile& OpenFiles::at(std::size_t number) {
  if (number >= files_.size() || !files_[number]) {
    throw_errno(EBADF);
  }
  return *files_[number];
}

void OpenFiles::close(std::size_t number) {
  OpenFile& file = at(number);
  const std::unique_ptr<OpenFile> owner =
      number >= standard_count ? std::move(files_[number]) : nullptr;
  file.close();
}

void OpenFiles::flush_files() noexcept {
  for (std::size_t number = standard_count; number < files_.size(); ++number) {
    if (files_[number]) {
      files_[number]->try_flush();
    }
  }
}

void OpenFiles::close_files() {
  flush_files();
  for (std::size_t number = standard_count; number < files_.size(); ++number) {
    if (const std::unique_ptr<OpenFile> file = std::move(files_[number])) {
      try {
        file->close();
      } catch (const std::system_error& error) {
        throw std::runtime_error("cannot write " + file->name() + ": " + error.code().message());
      }
    }
  }
}

}  // namespace st
