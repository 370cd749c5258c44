// How much of the machine this process may use. In a container that is what its control groups
// allow, which is often far less than the system reports.
#pragma once

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <fstream>
#include <string>
#include <utility>
#include <vector>

namespace weft::support {

/// Reads both versions of the interface, where they are usually mounted. SIZE_MAX means no limit.
class ControlGroups {
 public:
  /// `root` stands before each path, so that a test can bring its own files.
  explicit ControlGroups(std::string root = "") : root_(std::move(root)) {}

  [[nodiscard]] std::size_t memory_limit() const {
    std::size_t least = SIZE_MAX;
    for (const auto& [folder, is_version_2] : groups_of("memory")) {
      std::size_t bytes = 0;
      if (std::ifstream(folder + (is_version_2 ? "/memory.max" : "/memory.limit_in_bytes")) >>
          bytes) {
        least = std::min(least, bytes);
      }
    }
    return least;
  }

  /// The quota of processor time, in cores, rounded up.
  [[nodiscard]] std::size_t core_limit() const {
    std::size_t least = SIZE_MAX;
    for (const auto& [folder, is_version_2] : groups_of("cpu")) {
      std::int64_t quota = 0;
      std::int64_t period = 0;
      if (is_version_2) {
        std::ifstream(folder + "/cpu.max") >> quota >> period;
      } else if (std::ifstream(folder + "/cpu.cfs_quota_us") >> quota && quota > 0) {
        std::ifstream(folder + "/cpu.cfs_period_us") >> period;
      }
      if (quota > 0 && period > 0) {
        least = std::min<std::size_t>(least, ((quota - 1) / period) + 1);
      }
    }
    return least;
  }

 private:
  struct Group {
    std::string folder;
    bool is_version_2;
  };

  /// The process's group and all those above it, since each may set a limit. A container that sees
  /// only its own group finds that at the top, whatever path the process is listed under.
  [[nodiscard]] std::vector<Group> groups_of(const std::string& controller) const {
    std::vector<Group> groups;
    std::ifstream listing(root_ + "/proc/self/cgroup");
    for (std::string id, controllers, path; std::getline(listing, id, ':') &&
                                            std::getline(listing, controllers, ':') &&
                                            std::getline(listing, path);) {
      const bool is_version_2 = controllers.empty();
      if (!is_version_2 &&
          ("," + controllers + ",").find("," + controller + ",") == std::string::npos) {
        continue;
      }
      const std::string top = root_ + "/sys/fs/cgroup" + (is_version_2 ? "" : "/" + controller);
      for (; path.size() > 1 && path.starts_with('/'); path.resize(path.rfind('/'))) {
        groups.push_back({top + path, is_version_2});
      }
      groups.push_back({top, is_version_2});
    }
    return groups;
  }

  std::string root_;
};

inline std::size_t usable_memory() {
  static const std::size_t bytes =
      std::min(ControlGroups().memory_limit(), static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES)) *
                                                   static_cast<std::size_t>(sysconf(_SC_PAGESIZE)));
  return bytes;
}

/// For the calling thread, whose affinity may be its own.
inline std::size_t usable_cores() {
  static const std::size_t quota = ControlGroups().core_limit();
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0
             ? std::min<std::size_t>(quota, CPU_COUNT(&cores))
             : quota;
}

}  // namespace weft::support
