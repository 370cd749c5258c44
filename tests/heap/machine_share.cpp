// The limits of control groups, from which the default `max` and the count of cores follow.
#include "support/machine_share.hpp"

#include <filesystem>
#include <fstream>

#include "common.hpp"

namespace weft::test {
namespace {

namespace fs = std::filesystem;

class FakeSystem {
 public:
  FakeSystem() = default;
  FakeSystem(const FakeSystem&) = delete;
  FakeSystem& operator=(const FakeSystem&) = delete;
  ~FakeSystem() { fs::remove_all(root_); }

  void write(const std::string& path, const char* text) const {
    fs::create_directories((root_ / path).parent_path());
    std::ofstream(root_ / path) << text;
  }
  [[nodiscard]] support::ControlGroups groups() const { return support::ControlGroups(root_); }

 private:
  fs::path root_ = fs::temp_directory_path() / ("weft-cgroups-" + std::to_string(getpid()));
};

}  // namespace

TEST_CASE("the lowest limit of a control group and those above it holds", "[limits]") {
  const FakeSystem system;
  CHECK(system.groups().memory_limit() == SIZE_MAX);
  system.write("proc/self/cgroup", "0::/a/b\n");
  system.write("sys/fs/cgroup/a/b/memory.max", "max\n");
  system.write("sys/fs/cgroup/a/b/cpu.max", "max 100000\n");
  CHECK(system.groups().memory_limit() == SIZE_MAX);
  CHECK(system.groups().core_limit() == SIZE_MAX);
  system.write("sys/fs/cgroup/a/memory.max", "5000\n");
  system.write("sys/fs/cgroup/memory.max", "7000\n");
  system.write("sys/fs/cgroup/a/cpu.max", "150000 100000\n");
  CHECK(system.groups().memory_limit() == 5000);
  CHECK(system.groups().core_limit() == 2);
}

TEST_CASE("a container with the first version of control groups has its limits", "[limits]") {
  const FakeSystem system;
  system.write("proc/self/cgroup", "5:cpuset:/\n4:memory:/docker/1\n3:cpu,cpuacct:/docker/1\n0::/");
  system.write("sys/fs/cgroup/memory/memory.limit_in_bytes", "9000\n");
  system.write("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
  system.write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
  CHECK(system.groups().memory_limit() == 9000);
  CHECK(system.groups().core_limit() == SIZE_MAX);
  system.write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "50000\n");
  CHECK(system.groups().core_limit() == 1);
}

}  // namespace weft::test
