#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>

#include "core/arithmetic.hpp"
#include "core/disk_cache.hpp"
#include "core/host.hpp"

namespace gpubench {
namespace {

class ScratchFolder : public testing::Test {
 protected:
  ScratchFolder() { EXPECT_NE(mkdtemp(root.data()), nullptr); }
  ~ScratchFolder() override { std::filesystem::remove_all(root); }

  void write(const std::string& path, const std::string& text) const {
    std::filesystem::create_directories(std::filesystem::path(root + path).parent_path());
    std::ofstream(root + path) << text;
  }

  std::string root = testing::TempDir() + "gpubench-XXXXXX";
};

TEST_F(ScratchFolder, CgroupV2LimitsApplyFromAnyAncestor) {
  write("/proc/meminfo", "MemTotal: 9 kB\nMemAvailable:    1048576 kB\n");
  EXPECT_EQ(host::free_memory(root).bytes, GiB);

  write("/proc/self/cgroup", "0::/jobs/one\n");
  write("/sys/fs/cgroup/jobs/one/memory.max", "max\n");
  write("/sys/fs/cgroup/jobs/memory.max", "5000\n");
  write("/sys/fs/cgroup/jobs/memory.current", "3000\n");
  write("/sys/fs/cgroup/jobs/memory.stat", "anon 2500\ninactive_file 500\n");
  write("/sys/fs/cgroup/jobs/cpu.max", "150000 100000\n");
  EXPECT_EQ(host::free_memory(root).bytes, 2500U);
  EXPECT_EQ(host::free_memory(root).limit, "the cgroup limit");
  EXPECT_EQ(host::cores(root), 1U);
  EXPECT_EQ(host::core_share(root), std::min(1.5, host::core_share()));
}

TEST_F(ScratchFolder, CgroupV1LimitsApplyInAContainer) {
  write("/proc/self/cgroup", "4:memory:/docker/abc\n3:cpu,cpuacct:/docker/abc\n");
  write("/sys/fs/cgroup/memory/memory.limit_in_bytes", "4096\n");
  write("/sys/fs/cgroup/memory/memory.usage_in_bytes", "96\n");
  write("/sys/fs/cgroup/cpu/cpu.cfs_quota_us", "50000\n");
  write("/sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
  EXPECT_EQ(host::free_memory(root).bytes, 4000U);
  EXPECT_EQ(host::cores(root), 1U);
  EXPECT_EQ(host::core_share(root), 0.5);
}

TEST_F(ScratchFolder, TheCacheKeepsBytesAndDropsADamagedEntry) {
  const DiskCache cache(root + "/cache");
  const std::string value("a\n\0b", 4);
  EXPECT_EQ(cache.get("key"), std::nullopt);
  cache.put("key", value);
  EXPECT_EQ(cache.get("key"), value);
  EXPECT_EQ(cache.get("other"), std::nullopt);

  const auto entry = std::filesystem::directory_iterator(root + "/cache")->path();
  std::filesystem::resize_file(entry, std::filesystem::file_size(entry) - 1);
  EXPECT_EQ(cache.get("key"), std::nullopt);
}

TEST_F(ScratchFolder, ACacheThatCannotBeWrittenOnlyForgets) {
  write("/file", "");
  const DiskCache cache(root + "/file/cache");
  cache.put("key", "value");
  EXPECT_EQ(cache.get("key"), std::nullopt);
}

}  // namespace
}  // namespace gpubench
