#include "opencl/survey.hpp"

#include <algorithm>

namespace gpubench::opencl {
namespace {

constexpr cl_int no_platform = -1001;  // CL_PLATFORM_NOT_FOUND_KHR, from the ICD loader

// `ask` takes the last three arguments of clGetPlatformIDs or clGetDeviceIDs.
template <class Id, class Ask>
std::vector<Id> list(std::string_view call, Ask ask, std::vector<std::string>& problems) {
  cl_uint count = 0;
  cl_int status = ask(0U, nullptr, &count);
  std::vector<Id> ids(status == CL_SUCCESS ? count : 0);
  if (!ids.empty()) status = ask(count, ids.data(), nullptr);
  if (status == CL_SUCCESS) return ids;
  if (status != no_platform && status != CL_DEVICE_NOT_FOUND) {
    problems.push_back(describe_failure(call, status));
  }
  return {};
}

}  // namespace

Survey survey(const Api& api) {
  Survey found;
  for (cl_platform_id platform :
       list<cl_platform_id>("clGetPlatformIDs", api.clGetPlatformIDs, found.problems)) {
    ++found.platforms;
    const auto ask = [&](auto... result) {
      return api.clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, result...);
    };
    for (cl_device_id device : list<cl_device_id>("clGetDeviceIDs", ask, found.problems)) {
      // A driver that two ICD files name can be listed twice.
      if (std::ranges::count(found.usable, device, &Hardware::device) != 0) continue;
      const Hardware hardware(api, platform, device);
      if (const std::string obstacle = hardware.obstacle(); obstacle.empty()) {
        found.usable.push_back(hardware);
      } else {
        found.problems.push_back(obstacle);
      }
    }
  }
  std::ranges::stable_partition(
      found.usable, [](const Hardware& hardware) { return hardware.kind() == DeviceKind::gpu; });
  return found;
}

}  // namespace gpubench::opencl
