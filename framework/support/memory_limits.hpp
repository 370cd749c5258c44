// What `ulimit -d` and `ulimit -v` leave to the process. Both count what is merely reserved.
#pragma once

#include <sys/mman.h>
#include <sys/resource.h>

#include <algorithm>
#include <cstddef>

namespace weft::support {

/// The soft limit on a resource, or SIZE_MAX if there is none.
inline std::size_t limit_on(int resource) {
  rlimit limit{RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(resource, &limit);
  return limit.rlim_cur;
}

/// The bytes of data that those limits allow, if each needs two bytes of addresses.
inline std::size_t granted_bytes() {
  return std::min(limit_on(RLIMIT_DATA), limit_on(RLIMIT_AS) / 2);
}

/// The default sizes of stacks and spaces are meant for 3 GB of data, in twice as many addresses.
/// Under a lower limit they all shrink in proportion, to whole megabytes.
inline std::size_t fitted_to_limits(std::size_t default_bytes) {
  constexpr std::size_t ample_megabytes = 3072;
  constexpr std::size_t least_megabytes = 4;
  const std::size_t granted = granted_bytes() >> 20;
  const std::size_t megabytes =
      (default_bytes >> 20) * std::min(granted, ample_megabytes) / ample_megabytes;
  return std::max(megabytes, least_megabytes) << 20;
}

/// Whether the system would grant so much more just now. Work that cannot fail halfway asks first.
inline bool has_memory_for(std::size_t bytes) {
  void* trial = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return trial != MAP_FAILED && munmap(trial, bytes) == 0;
}

}  // namespace weft::support
