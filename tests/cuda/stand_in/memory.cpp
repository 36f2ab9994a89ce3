// The driver's memory calls. Each allocation is a block of the heap, so AddressSanitizer sees a
// kernel that strays from it.
#include <bit>
#include <cstring>

#include "tests/cuda/stand_in/context.hpp"
#include "tests/cuda/stand_in/executor.hpp"
#include "tests/cuda/stand_in/settings.hpp"

using stand_in::current;

std::size_t CUctx_st::allocated_bytes() const {
  std::size_t sum = 0;
  for (const auto& [address, bytes] : allocations) sum += bytes;
  return sum;
}

bool CUctx_st::holds(CUdeviceptr address, std::size_t bytes) const {
  auto block = allocations.upper_bound(address);
  if (block == allocations.begin()) return false;
  --block;
  return address + bytes <= block->first + block->second;
}

namespace {

CUresult check_range(CUdeviceptr address, std::size_t bytes) {
  if (current().fault != CUDA_SUCCESS) return current().fault;
  return current().holds(address, bytes) ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

}  // namespace

CUresult cuMemGetInfo(std::size_t* free, std::size_t* total) {
  *total = stand_in::memory_bytes();
  *free = *total - current().allocated_bytes();
  return current().fault;
}

CUresult cuMemAlloc(CUdeviceptr* address, std::size_t bytes) {
  if (current().fault != CUDA_SUCCESS) return current().fault;
  if (bytes == 0) return CUDA_ERROR_INVALID_VALUE;
  void* block = nullptr;
  if (bytes > stand_in::memory_bytes() - current().allocated_bytes() ||
      posix_memalign(&block, 256, bytes) != 0) {
    return CUDA_ERROR_OUT_OF_MEMORY;
  }
  std::memset(block, stand_in::garbage, bytes);
  *address = std::bit_cast<CUdeviceptr>(block);
  current().allocations[*address] = bytes;
  return CUDA_SUCCESS;
}

CUresult cuMemFree(CUdeviceptr address) {
  if (current().fault != CUDA_SUCCESS) return current().fault;
  stand_in::require(current().allocations.erase(address) == 1, "freeing what is not allocated");
  std::free(std::bit_cast<void*>(address));
  return CUDA_SUCCESS;
}

CUresult cuMemsetD8(CUdeviceptr to, unsigned char byte, std::size_t bytes) {
  const CUresult result = check_range(to, bytes);
  if (result == CUDA_SUCCESS) std::memset(std::bit_cast<void*>(to), byte, bytes);
  return result;
}

CUresult cuMemcpyHtoD(CUdeviceptr to, const void* from, std::size_t bytes) {
  const CUresult result = check_range(to, bytes);
  if (result == CUDA_SUCCESS) std::memcpy(std::bit_cast<void*>(to), from, bytes);
  return result;
}

CUresult cuMemcpyDtoH(void* to, CUdeviceptr from, std::size_t bytes) {
  const CUresult result = check_range(from, bytes);
  if (result != CUDA_SUCCESS) return result;
  std::memcpy(to, std::bit_cast<void*>(from), bytes);
  if (stand_in::setting("CORRUPT", 0) != 0) *static_cast<unsigned char*>(to) ^= 1U;
  return CUDA_SUCCESS;
}
