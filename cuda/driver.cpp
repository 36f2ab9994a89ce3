#include "cuda/driver.hpp"

#include "core/error.hpp"

namespace gpubench::cuda {

std::string Driver::describe(CUresult result) const {
  const char* name = nullptr;
  const char* meaning = nullptr;
  // The toolkit's stub library fails even these calls.
  if (cuGetErrorName(result, &name) != CUDA_SUCCESS ||
      cuGetErrorString(result, &meaning) != CUDA_SUCCESS) {
    return "CUDA error " + std::to_string(result);
  }
  return std::string(name) + " (" + meaning + ")";
}

void Driver::check(CUresult result, const std::string& action) const {
  if (result == CUDA_SUCCESS) return;
  const std::string message = action + ": " + describe(result);
  if (result == CUDA_ERROR_OUT_OF_MEMORY) throw OutOfDeviceMemory(message);
  throw DeviceError(message);
}

int Driver::version() const {
  int number = 0;
  check(cuDriverGetVersion(&number), "reading the CUDA driver's version");
  return number;
}

std::string Driver::version_text() const {
  const int number = version();
  return std::to_string(number / 1000) + "." + std::to_string(number % 1000 / 10);
}

}  // namespace gpubench::cuda
