#include "numbers/gmp_memory.hpp"

#include <gmp.h>
#include <sys/mman.h>

#include <cstdio>
#include <cstdlib>

namespace st {
namespace {

void* granted(void* block) {
  if (block == nullptr) {
    std::fflush(nullptr);
    std::fputs("weft-st: out of memory in the arithmetic of large integers\n", stderr);
    std::_Exit(EXIT_FAILURE);
  }
  return block;
}

void* allocate_or_exit(std::size_t bytes) { return granted(std::malloc(bytes)); }

void* reallocate_or_exit(void* block, std::size_t /*old_bytes*/, std::size_t bytes) {
  return granted(std::realloc(block, bytes));
}

}  // namespace

bool system_has_room_for(std::size_t bytes) {
  void* trial = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return trial != MAP_FAILED && munmap(trial, bytes) == 0;
}

void exit_if_gmp_gets_no_memory() {
  mp_set_memory_functions(allocate_or_exit, reallocate_or_exit, nullptr);
}

}  // namespace st
