#include "opencl/api.hpp"

#include <dlfcn.h>

#include <vector>

#include "core/error.hpp"

namespace gpubench::opencl {
namespace {

std::string status_name(cl_int status) {
#define NAMED(code) \
  case code:        \
    return #code
  switch (status) {
    NAMED(CL_DEVICE_NOT_FOUND);
    NAMED(CL_DEVICE_NOT_AVAILABLE);
    NAMED(CL_COMPILER_NOT_AVAILABLE);
    NAMED(CL_MEM_OBJECT_ALLOCATION_FAILURE);
    NAMED(CL_OUT_OF_RESOURCES);
    NAMED(CL_OUT_OF_HOST_MEMORY);
    NAMED(CL_BUILD_PROGRAM_FAILURE);
    NAMED(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    NAMED(CL_INVALID_VALUE);
    NAMED(CL_INVALID_PLATFORM);
    NAMED(CL_INVALID_DEVICE);
    NAMED(CL_INVALID_CONTEXT);
    NAMED(CL_INVALID_COMMAND_QUEUE);
    NAMED(CL_INVALID_MEM_OBJECT);
    NAMED(CL_INVALID_BINARY);
    NAMED(CL_INVALID_BUILD_OPTIONS);
    NAMED(CL_INVALID_PROGRAM_EXECUTABLE);
    NAMED(CL_INVALID_KERNEL_NAME);
    NAMED(CL_INVALID_ARG_INDEX);
    NAMED(CL_INVALID_ARG_SIZE);
    NAMED(CL_INVALID_KERNEL_ARGS);
    NAMED(CL_INVALID_WORK_GROUP_SIZE);
    NAMED(CL_INVALID_WORK_ITEM_SIZE);
    NAMED(CL_INVALID_OPERATION);
    NAMED(CL_INVALID_BUFFER_SIZE);
    NAMED(CL_INVALID_GLOBAL_WORK_SIZE);
    default:
      return "error " + std::to_string(status);
  }
#undef NAMED
}

}  // namespace

SharedLibrary open_loader() {
  std::vector<std::string> names{"libOpenCL.so.1", "libOpenCL.so"};
  // Tools such as Oclgrind preload their own OpenCL, which opening the loader by name would miss.
  Dl_info preloaded{};
  const void* symbol = dlsym(RTLD_DEFAULT, "clGetPlatformIDs");
  if (symbol != nullptr && dladdr(symbol, &preloaded) != 0 && preloaded.dli_fname != nullptr) {
    names.insert(names.begin(), preloaded.dli_fname);
  }
  return {"LYRA2_GPUBENCH_OPENCL", names};
}

std::string describe_failure(std::string_view call, cl_int status) {
  return std::string(call) + ": " + status_name(status);
}

void check(std::string_view call, cl_int status) {
  if (status == CL_SUCCESS) return;
  if (status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_HOST_MEMORY) {
    throw OutOfDeviceMemory(describe_failure(call, status));
  }
  throw DeviceError(describe_failure(call, status));
}

void check_allocating(std::string_view call, cl_int status) {
  if (status == CL_OUT_OF_RESOURCES) throw OutOfDeviceMemory(describe_failure(call, status));
  check(call, status);
}

}  // namespace gpubench::opencl
