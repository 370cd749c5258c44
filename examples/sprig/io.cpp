#include "io.hpp"

#include <cerrno>
#include <cstdio>
#include <fstream>
#include <iterator>
#include <system_error>
#include <utility>

namespace sprig {
namespace {

[[noreturn]] void fail(const std::string& action) {
  throw std::system_error(errno, std::generic_category(), "cannot " + action);
}

}  // namespace

std::string read_file(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  file.peek();  // A directory opens, and fails only when it is read.
  if (file.fail()) {
    fail("read " + path);
  }
  return {std::istreambuf_iterator<char>(file), {}};
}

void print_line(std::span<const Value> values) {
  std::string line;
  const char* separator = "";
  for (const Value value : values) {
    line.append(std::exchange(separator, " ")).append(to_text(value));
  }
  if (std::puts(line.c_str()) == EOF) {
    fail("write the output");
  }
}

void flush_output() {
  if (std::fflush(stdout) != 0) {
    fail("write the output");
  }
}

}  // namespace sprig
