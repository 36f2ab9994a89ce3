#pragma once

#include <cstring>
#include <map>
#include <stdexcept>
#include <string>
#include <utility>

#include "opencl/survey.hpp"

namespace gpubench::opencl {

inline Hardware first_cpu() {
  for (const Hardware& hardware : survey(Api{}).usable) {
    if (hardware.kind() == DeviceKind::cpu) return hardware;
  }
  throw std::runtime_error("these tests need an OpenCL CPU device: install pocl-opencl-icd");
}

// The installed CPU device, giving another driver's answers to the queries set here. A test may
// replace any other call in `api`. One at a time, since C callbacks carry no state.
class Impostor {
 public:
  Impostor() {
    answers.clear();
    api.clGetDeviceInfo = [](cl_device_id device, cl_device_info what, auto... result) {
      return answers.contains(what) ? reply(answers[what], result...)
                                    : real().clGetDeviceInfo(device, what, result...);
    };
    api.clGetPlatformInfo = [](cl_platform_id platform, cl_platform_info what, auto... result) {
      return answers.contains(what) ? reply(answers[what], result...)
                                    : real().clGetPlatformInfo(platform, what, result...);
    };
  }

  static const Api& real() {
    static const Api loader;
    return loader;
  }

  template <class Value>
  void set(cl_uint what, const Value& value) {
    answers[what].assign(reinterpret_cast<const char*>(&value), sizeof value);
  }
  static void set_text(cl_uint what, const std::string& text) { answers[what] = text + '\0'; }

  void be_gpu(const std::string& extensions) {
    set<cl_device_type>(CL_DEVICE_TYPE, CL_DEVICE_TYPE_GPU);
    set<cl_bool>(CL_DEVICE_HOST_UNIFIED_MEMORY, CL_FALSE);
    set_text(CL_DEVICE_EXTENSIONS, extensions);
  }
  void be_nvidia(cl_uint major, cl_uint minor) {
    be_gpu("cl_khr_fp64 cl_nv_device_attribute_query");
    set(0x4000, major);
    set(0x4001, minor);
    set<cl_ulong>(CL_DEVICE_LOCAL_MEM_SIZE, 48 * KiB);
  }

  [[nodiscard]] Hardware hardware() const { return {api, cpu_.platform(), cpu_.device()}; }

  Api api;

 private:
  static cl_int reply(const std::string& answer, std::size_t room, void* to, std::size_t* size) {
    if (size != nullptr) *size = answer.size();
    if (to == nullptr) return CL_SUCCESS;
    if (room < answer.size()) return CL_INVALID_VALUE;
    std::memcpy(to, answer.data(), answer.size());
    return CL_SUCCESS;
  }

  // Device and platform queries have distinct numbers.
  static inline std::map<cl_uint, std::string> answers;
  Hardware cpu_ = first_cpu();
};

}  // namespace gpubench::opencl
