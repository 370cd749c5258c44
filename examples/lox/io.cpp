#include "io.hpp"

#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

#include "text.hpp"

namespace lox {
namespace {

/// Past this, a file is a mistake, or a device that never ends.
constexpr std::size_t max_source_bytes = std::size_t{64} << 20;

[[noreturn]] void fail_to(const std::string& action, int code = errno) {
  throw std::system_error(code, std::generic_category(), "cannot " + action);
}

}  // namespace

std::string read_file(const std::string& path) {
  const std::string action = "read " + path;
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rb"),
                                                             std::fclose);
  std::string text;
  std::array<char, BUFSIZ> chunk{};
  while (file && std::feof(file.get()) == 0 && std::ferror(file.get()) == 0) {
    text.append(chunk.data(), std::fread(chunk.data(), 1, chunk.size(), file.get()));
    if (text.size() > max_source_bytes) {
      fail_to(action, EFBIG);
    }
  }
  if (!file || std::ferror(file.get()) != 0) {
    fail_to(action);
  }
  return text;
}

void print_line(Ref value) {
  const std::string line = to_text(value) + '\n';
  if (std::fwrite(line.data(), 1, line.size(), stdout) != line.size()) {
    fail_to("write the output");
  }
}

void flush_output() {
  if (std::fflush(stdout) != 0) {
    fail_to("write the output");
  }
}

}  // namespace lox
