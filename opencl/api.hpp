#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <memory>
#include <string>
#include <string_view>
#include <type_traits>

#include "core/shared_library.hpp"

namespace gpubench::opencl {

// The library that LYRA2_GPUBENCH_OPENCL names, else one that is preloaded, else the ICD loader.
SharedLibrary open_loader();

// The OpenCL 1.2 calls in use. Making one throws a DeviceError if there is no loader.
struct Api {
  SharedLibrary library = open_loader();

  GPUBENCH_IMPORT(clBuildProgram);
  GPUBENCH_IMPORT(clCreateBuffer);
  GPUBENCH_IMPORT(clCreateCommandQueue);
  GPUBENCH_IMPORT(clCreateContext);
  GPUBENCH_IMPORT(clCreateKernel);
  GPUBENCH_IMPORT(clCreateProgramWithBinary);
  GPUBENCH_IMPORT(clCreateProgramWithSource);
  GPUBENCH_IMPORT(clEnqueueFillBuffer);
  GPUBENCH_IMPORT(clEnqueueNDRangeKernel);
  GPUBENCH_IMPORT(clEnqueueReadBuffer);
  GPUBENCH_IMPORT(clEnqueueWriteBuffer);
  GPUBENCH_IMPORT(clFinish);
  GPUBENCH_IMPORT(clFlush);
  GPUBENCH_IMPORT(clGetDeviceIDs);
  GPUBENCH_IMPORT(clGetDeviceInfo);
  GPUBENCH_IMPORT(clGetEventInfo);
  GPUBENCH_IMPORT(clGetPlatformIDs);
  GPUBENCH_IMPORT(clGetPlatformInfo);
  GPUBENCH_IMPORT(clGetProgramBuildInfo);
  GPUBENCH_IMPORT(clGetProgramInfo);
  GPUBENCH_IMPORT(clReleaseCommandQueue);
  GPUBENCH_IMPORT(clReleaseContext);
  GPUBENCH_IMPORT(clReleaseEvent);
  GPUBENCH_IMPORT(clReleaseKernel);
  GPUBENCH_IMPORT(clReleaseMemObject);
  GPUBENCH_IMPORT(clReleaseProgram);
  GPUBENCH_IMPORT(clSetKernelArg);
  GPUBENCH_IMPORT(clSetMemObjectDestructorCallback);
};

// An OpenCL object and the call that releases it.
template <class Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, cl_int (*)(Handle)>;

// "clFinish: CL_OUT_OF_RESOURCES"
std::string describe_failure(std::string_view call, cl_int status);

// Throws OutOfDeviceMemory or DeviceError unless the call succeeded.
void check(std::string_view call, cl_int status);
// For calls at which a driver may find memory: there CL_OUT_OF_RESOURCES means that it found none.
// Elsewhere it is how NVIDIA reports a kernel that crashed, which a smaller batch would not cure.
void check_allocating(std::string_view call, cl_int status);

// The text that a clGet...Info call gives, or an empty string. `query` takes its last three
// arguments.
template <class Query>
std::string query_text(Query query) {
  std::size_t size = 0;
  if (query(std::size_t{0}, nullptr, &size) != CL_SUCCESS) return {};
  std::string text(size + 1, '\0');
  if (query(size, text.data(), nullptr) != CL_SUCCESS) return {};
  text.resize(text.find('\0'));
  return text;
}

}  // namespace gpubench::opencl
