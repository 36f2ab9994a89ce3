#include "cuda/nvrtc_files.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "tests/cuda/stand_in.hpp"

namespace gpubench::test {
namespace {

namespace fs = std::filesystem;
using testing::Contains;
using testing::Not;

const std::string wheel_13 = "/nvidia/cu13/lib/libnvrtc.so.13";
const std::string wheel_12 = "/nvidia/cuda_nvrtc/lib/libnvrtc.so.12";
const std::string packages = "/lib/python3.12/site-packages";

class FindingNvrtc : public testing::Test {
 protected:
  ~FindingNvrtc() override { fs::remove_all(root_); }

  std::string make(const std::string& file) {
    const fs::path path = root_ + file;
    fs::create_directories(path.parent_path());
    std::ofstream(path) << "";
    return path;
  }

  // A pattern must not take the folder's name for part of itself.
  const std::string root_ = testing::TempDir() + "nvrtc [a,b] {" + std::to_string(getpid()) + "}";
};

TEST_F(FindingNvrtc, LooksWhereverAToolkitOrAWheelMayBe) {
  const std::vector<std::pair<std::string, std::string>> places{
      {"CUDA_HOME", "/lib64/libnvrtc.so.11.2"},
      {"CONDA_PREFIX", "/lib/libnvrtc.so.12"},
      {"CONDA_PREFIX", packages + wheel_13},
      {"VIRTUAL_ENV", packages + wheel_12},
      {"VIRTUAL_ENV", "/lib/python3/dist-packages" + wheel_13},
      {"PYTHONPATH", wheel_13},
      {"PYTHONUSERBASE", packages + wheel_13},
      {"PYENV_ROOT", "/versions/3.12.1" + packages + wheel_13},
      {"HOME", "/.local" + packages + wheel_12},
      {"HOME", "/.pyenv/versions/3.12.1" + packages + wheel_13},
      {"HOME", "/miniforge3/envs/torch" + packages + wheel_13}};
  for (const auto& [variable, below] : places) {
    const std::string file = make("/" + variable + below);
    EXPECT_THAT(cuda::nvrtc_files(13000), Not(Contains(file)));
    const ScopedVariable set(variable, root_ + "/" + variable);
    EXPECT_THAT(cuda::nvrtc_files(13000), Contains(file));
  }
}

TEST_F(FindingNvrtc, LooksAtBothEndsOfALinkToPythonOnThePath) {
  const std::string in_base = make("/base" + packages + wheel_13);
  const std::string in_environment = make("/environment" + packages + wheel_12);
  fs::create_directory(root_ + "/environment/bin");
  fs::create_symlink(make("/base/bin/python3.12"), root_ + "/environment/bin/python3");
  const ScopedVariable path("PATH", "/missing:" + root_ + "/environment/bin/");
  EXPECT_THAT(cuda::nvrtc_files(13000),
              testing::IsSupersetOf({fs::canonical(in_base).string(), in_environment}));
}

TEST_F(FindingNvrtc, IgnoresRelativeFolders) {
  make(wheel_13);
  const std::string relative = fs::relative(root_);
  const ScopedVariable path("PYTHONPATH", relative);
  EXPECT_THAT(cuda::nvrtc_files(13000), Not(Contains(relative + wheel_13)));
}

TEST_F(FindingNvrtc, PrefersOneNoNewerThanTheDriver) {
  const std::string older = make(wheel_12);
  const ScopedVariable path("PYTHONPATH", root_);
  const auto wheel_is_first = [&](int driver_version) {
    const std::vector<std::string> files = cuda::nvrtc_files(driver_version);
    EXPECT_THAT(files, testing::IsSupersetOf({older, std::string("libnvrtc.so.13")}));
    return std::ranges::find(files, older) < std::ranges::find(files, "libnvrtc.so.13");
  };
  EXPECT_TRUE(wheel_is_first(12040));
  EXPECT_FALSE(wheel_is_first(13000));
}

}  // namespace
}  // namespace gpubench::test
