#include "baseline/chunk.hpp"

#include <pthread.h>
#include <sys/mman.h>

#include <atomic>
#include <cassert>
#include <cerrno>
#include <cstring>
#include <system_error>

namespace weft::baseline {
namespace {

std::atomic<std::uint64_t> forks = 0;

std::uint64_t begin_to_count_forks() {
  [[maybe_unused]] static const int once = pthread_atfork([] { ++forks; }, nullptr, nullptr);
  return forks;
}

}  // namespace

// The executable view comes first, since a hardened system lets no mapping gain that right.
Chunk::Chunk(std::size_t bytes)
    : size_(bytes),
      forks_at_birth_(begin_to_count_forks()),
      executable_(static_cast<std::byte*>(
          mmap(nullptr, size_, PROT_READ | PROT_EXEC, MAP_SHARED | MAP_ANONYMOUS, -1, 0))) {
  if (executable_ == MAP_FAILED) {
    throw std::system_error(errno, std::generic_category(), "cannot make memory executable");
  }
  // With an old size of zero, this maps the same pages once more.
  writable_ = static_cast<std::byte*>(mremap(executable_, 0, size_, MREMAP_MAYMOVE));
  if (writable_ == MAP_FAILED || mprotect(writable_, size_, PROT_READ | PROT_WRITE) != 0) {
    const int error = errno;
    munmap(executable_, size_);
    if (writable_ != MAP_FAILED) {
      munmap(writable_, size_);
    }
    throw std::system_error(error, std::generic_category(), "cannot get memory for code");
  }
}

Chunk::~Chunk() {
  munmap(executable_, size_);
  munmap(writable_, size_);
}

bool Chunk::is_sealed() const { return forks.load(std::memory_order_relaxed) != forks_at_birth_; }

const std::byte* Chunk::append(std::span<const std::uint8_t> code) {
  std::byte* const start = executable_ + used_;
  std::memcpy(writable(start), code.data(), code.size());
  used_ += (code.size() + alignment - 1) / alignment * alignment;
  assert(used_ <= size_);
  // Not every machine keeps its instruction cache in step with stores.
  __builtin___clear_cache(reinterpret_cast<char*>(start),
                          reinterpret_cast<char*>(start + code.size()));
  return start;
}

}  // namespace weft::baseline
