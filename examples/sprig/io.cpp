#include "io.hpp"

#include <cerrno>
#include <cstdio>
#include <fstream>
#include <iterator>
#include <system_error>

#include "text.hpp"

namespace sprig {
namespace {

[[noreturn]] void fail(const std::string& action) {
  throw std::system_error(errno, std::generic_category(), "cannot " + action);
}

void write(const std::string& text) {
  if (std::fputs(text.c_str(), stdout) == EOF) {
    fail("write the output");
  }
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

void print_value(const char* prefix, Ref value) { write(prefix + to_text(value)); }

void end_line() { write("\n"); }

void flush_output() {
  if (std::fflush(stdout) != 0) {
    fail("write the output");
  }
}

}  // namespace sprig
