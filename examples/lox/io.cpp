#include "io.hpp"

#include <array>
#include <cerrno>
#include <cstdio>
#include <fstream>
#include <system_error>

#include "text.hpp"

namespace lox {
namespace {

/// Past this, a file is a mistake, or a device that never ends.
constexpr std::size_t max_source_megabytes = 64;

[[noreturn]] void fail_to(const std::string& action, int code = errno) {
  throw std::system_error(code, std::generic_category(), "cannot " + action);
}

}  // namespace

std::string read_file(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  std::string text;
  for (std::array<char, BUFSIZ> chunk{}; file;) {
    text.append(chunk.data(), file.read(chunk.data(), chunk.size()).gcount());
    if (text.size() > max_source_megabytes << 20) {
      fail_to("read more than " + std::to_string(max_source_megabytes) + " MB of " + path, EFBIG);
    }
  }
  if (!file.eof()) {
    fail_to("read " + path);
  }
  return text;
}

void print_line(Ref value) {
  const std::string line = to_text(value);
  if (std::fwrite(line.data(), 1, line.size(), stdout) != line.size() || std::putchar('\n') < 0) {
    fail_to("write the output");
  }
}

void flush_output() {
  if (std::fflush(stdout) != 0) {
    fail_to("write the output");
  }
}

}  // namespace lox
