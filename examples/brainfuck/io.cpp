#include "io.hpp"

#include <cerrno>
#include <cstdio>
#include <string>
#include <system_error>
#include <weft/main.hpp>

namespace brainfuck {
namespace {

[[noreturn]] void fail(const std::string& action) {
  throw std::system_error(errno, std::generic_category(), "cannot " + action);
}

bool reading_may_wait() {
#ifdef __GLIBC__
  return stdin->_IO_read_ptr == stdin->_IO_read_end;  // Spares a filter one write() a byte.
#else
  return true;
#endif
}

}  // namespace

std::uint8_t read_byte_or(std::uint8_t at_end_of_input) {
  if (reading_may_wait()) {
    weft::flush_output();  // The user must see the prompt.
  }
  const int byte = getchar_unlocked();
  if (byte == EOF && std::ferror(stdin) != 0) {
    fail("read the input");
  }
  return byte == EOF ? at_end_of_input : byte;
}

void write_byte(std::uint8_t byte) {
  if (putchar_unlocked(byte) == EOF) {
    fail("write the output");
  }
}

}  // namespace brainfuck
