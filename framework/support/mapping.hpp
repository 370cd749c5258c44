#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <system_error>

namespace weft::support {

/// Address space: backed by memory only where touched, with a fence at either end.
class Mapping {
 public:
  /// Throws std::system_error, with `failure` as its text. Only the `usable` bytes at its start may
  /// be touched, and only they count toward the process's limit on data.
  explicit Mapping(std::size_t bytes, const char* failure = "cannot reserve a stack",
                   std::size_t usable = SIZE_MAX, int flags = 0)
      : size_(rounded(bytes)) {
    void* start = mmap(nullptr, size_ + (2 * fence), PROT_NONE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | flags, -1, 0);
    if (start == MAP_FAILED) {
      throw std::system_error(errno, std::generic_category(), failure);
    }
    begin_ = static_cast<std::byte*>(start) + fence;
    if (!make_usable(usable)) {
      const int error = errno;
      unmap();
      throw std::system_error(error, std::generic_category(), failure);
    }
  }
  /// A machine stack, which Linux does not count as data. The fence keeps it from growing.
  static Mapping stack(std::size_t bytes) {
    return Mapping(bytes, "cannot reserve a stack", SIZE_MAX, MAP_GROWSDOWN);
  }
  /// Takes `bytes` from the end of `whole`, which must not have made them usable. So this mapping
  /// lies above all that remains of `whole`.
  Mapping(Mapping& whole, std::size_t bytes, const char* failure)
      : size_(rounded(bytes)), begin_(whole.end() - size_) {
    if (!make_usable(size_)) {
      throw std::system_error(errno, std::generic_category(), failure);
    }
    whole.size_ -= bytes_taken_for(bytes);
  }
  /// By how much `whole` shrinks when a mapping of `bytes` is taken from its end.
  static std::size_t bytes_taken_for(std::size_t bytes) { return rounded(bytes) + (2 * fence); }

  Mapping(const Mapping&) = delete;
  Mapping& operator=(const Mapping&) = delete;
  ~Mapping() { unmap(); }

  [[nodiscard]] std::byte* begin() const { return begin_; }
  [[nodiscard]] std::byte* end() const { return begin_ + size_; }
  [[nodiscard]] std::size_t size() const { return size_; }

  /// Allows access to the first `bytes`, or to all if it has fewer. False if the system refuses.
  [[nodiscard]] bool make_usable(std::size_t bytes) const {
    return mprotect(begin_, std::min(bytes, size_), PROT_READ | PROT_WRITE) == 0;
  }

  /// Asks for huge pages, which are faster to touch first and to reach. The system may decline.
  void prefer_huge_pages() const { madvise(begin_, size_, MADV_HUGEPAGE); }
  /// Those that it has already stay.
  void avoid_huge_pages() const { madvise(begin_, size_, MADV_NOHUGEPAGE); }

  /// Offers whole pages back to the system. Their contents may be lost.
  static void release(void* start, std::size_t bytes) { madvise(start, bytes, MADV_DONTNEED); }

 private:
  static constexpr std::size_t fence = std::size_t{1} << 20;

  static std::size_t rounded(std::size_t bytes) { return (bytes + fence - 1) / fence * fence; }
  void unmap() { munmap(begin_ - fence, size_ + (2 * fence)); }

  std::size_t size_;
  std::byte* begin_ = nullptr;
};

}  // namespace weft::support
