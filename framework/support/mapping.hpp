#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstddef>
#include <system_error>

namespace weft::support {

/// Address space for a stack: backed by memory only where touched, with a fence at either end.
class Mapping {
 public:
  explicit Mapping(std::size_t bytes) : size_((bytes + fence - 1) / fence * fence) {
    void* start = mmap(nullptr, size_ + (2 * fence), PROT_NONE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED) {
      throw std::system_error(errno, std::generic_category(), "cannot reserve a stack");
    }
    begin_ = static_cast<std::byte*>(start) + fence;
    if (mprotect(begin_, size_, PROT_READ | PROT_WRITE) != 0) {
      const int error = errno;
      unmap();
      throw std::system_error(error, std::generic_category(), "cannot reserve a stack");
    }
  }
  Mapping(const Mapping&) = delete;
  Mapping& operator=(const Mapping&) = delete;
  ~Mapping() { unmap(); }

  [[nodiscard]] std::byte* begin() const { return begin_; }
  [[nodiscard]] std::byte* end() const { return begin_ + size_; }
  [[nodiscard]] std::size_t size() const { return size_; }

 private:
  static constexpr std::size_t fence = std::size_t{1} << 20;

  void unmap() { munmap(begin_ - fence, size_ + (2 * fence)); }

  std::size_t size_;
  std::byte* begin_ = nullptr;
};

}  // namespace weft::support
