#pragma once

#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <optional>
#include <string>

#include "cuda/backend.hpp"

namespace gpubench::test {

// Sets an environment variable until the end of the scope.
class ScopedVariable {
 public:
  ScopedVariable(std::string name, const std::string& value) : name_(std::move(name)) {
    if (const char* before = std::getenv(name_.c_str()); before != nullptr) before_ = before;
    setenv(name_.c_str(), value.c_str(), 1);
  }
  ~ScopedVariable() {
    if (before_) {
      setenv(name_.c_str(), before_->c_str(), 1);
    } else {
      unsetenv(name_.c_str());
    }
  }
  ScopedVariable(const ScopedVariable&) = delete;
  ScopedVariable& operator=(const ScopedVariable&) = delete;

 private:
  std::string name_;
  std::optional<std::string> before_;
};

// For work that makes a kernel fault, which takes CUDA from its process for good. The work gives
// true or false. A crash or an exception fails the test.
template <class Work>
bool in_new_process(Work work) {
  constexpr int yes = 10;
  constexpr int no = 11;
  std::fflush(nullptr);
  const pid_t child = fork();
  if (child == 0) {
    const bool answer = [&]() noexcept { return work(); }();
    std::fflush(nullptr);
    std::_Exit(answer ? yes : no);
  }
  int status = 0;
  waitpid(child, &status, 0);
  const int code = WIFEXITED(status) ? WEXITSTATUS(status) : -1;
  EXPECT_TRUE(code == yes || code == no) << "the new process has ended with status " << status;
  return code == yes;
}

// Points the real back end at the stand-in. stand_in/settings.hpp lists what tests can change.
class WithStandIn : public testing::Test {
 protected:
  static DevicePtr open_device() {
    const Backend backend = cuda::discover();
    EXPECT_EQ(backend.state, "ready") << backend.detail;
    return backend.devices.at(0);
  }

 private:
  ScopedVariable cache_{"XDG_CACHE_HOME", STAND_IN_CACHE};
  ScopedVariable driver_{"LYRA2_GPUBENCH_CUDA_DRIVER", STAND_IN_LIBRARY};
  ScopedVariable compiler_{"LYRA2_GPUBENCH_NVRTC", STAND_IN_LIBRARY};
  ScopedVariable meter_{"LYRA2_GPUBENCH_NVML", STAND_IN_LIBRARY};
};

}  // namespace gpubench::test
