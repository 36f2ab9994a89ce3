// The driver's memory calls.
#include <cstring>

#include "tests/cuda/stand_in/context.hpp"
#include "tests/cuda/stand_in/settings.hpp"

using stand_in::current;
using stand_in::fault;

namespace {

template <class Action>
CUresult with_bytes(CUdeviceptr address, std::size_t bytes, Action action) {
  if (fault() != CUDA_SUCCESS) return fault();
  unsigned char* found = current().memory.find(address, bytes);
  if (found == nullptr) return CUDA_ERROR_INVALID_VALUE;
  action(found);
  return CUDA_SUCCESS;
}

std::size_t free_bytes() { return stand_in::memory_bytes() - current().memory.allocated_bytes(); }

}  // namespace

CUresult cuMemGetInfo(std::size_t* free, std::size_t* total) {
  *total = stand_in::memory_bytes();
  *free = free_bytes();
  return fault();
}

CUresult cuMemAlloc(CUdeviceptr* address, std::size_t bytes) {
  if (fault() != CUDA_SUCCESS) return fault();
  if (bytes == 0) return CUDA_ERROR_INVALID_VALUE;
  if (bytes > free_bytes()) return CUDA_ERROR_OUT_OF_MEMORY;
  *address = current().memory.allocate(bytes);
  return CUDA_SUCCESS;
}

CUresult cuMemFree(CUdeviceptr address) {
  if (fault() != CUDA_SUCCESS) return fault();
  stand_in::require(current().memory.release(address), "freeing what is not allocated");
  return CUDA_SUCCESS;
}

CUresult cuMemsetD8(CUdeviceptr to, unsigned char byte, std::size_t bytes) {
  return with_bytes(to, bytes, [&](unsigned char* found) { std::memset(found, byte, bytes); });
}

CUresult cuMemcpyHtoD(CUdeviceptr to, const void* from, std::size_t bytes) {
  return with_bytes(to, bytes, [&](unsigned char* found) { std::memcpy(found, from, bytes); });
}

CUresult cuMemcpyDtoH(void* to, CUdeviceptr from, std::size_t bytes) {
  return with_bytes(from, bytes, [&](const unsigned char* found) {
    std::memcpy(to, found, bytes);
    if (stand_in::setting("CORRUPT", 0) != 0) *static_cast<unsigned char*>(to) ^= 1U;
  });
}
