#pragma once

#include <algorithm>

#include "core/units.hpp"
#include "cuda/context.hpp"

namespace gpubench::cuda {

class Buffer final : public gpu::Buffer {
 public:
  Buffer(std::shared_ptr<Context> context, std::uint64_t bytes)
      : context_(std::move(context)), bytes_(std::max<std::uint64_t>(bytes, 1)) {
    const CUresult result = context_->enter().cuMemAlloc(&address_, bytes_);
    context_->check(result, "allocating " + format_size(bytes_));
  }
  ~Buffer() override {
    if (context_->enter_to_release()) context_->driver().cuMemFree(address_);
  }
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;

  // A runtime is only ever given its own buffers.
  static const Buffer& from(const gpu::Buffer& buffer) {
    return dynamic_cast<const Buffer&>(buffer);
  }

  [[nodiscard]] std::uint64_t bytes() const { return bytes_; }
  [[nodiscard]] CUdeviceptr address() const { return address_; }

 private:
  std::shared_ptr<Context> context_;
  std::uint64_t bytes_;
  CUdeviceptr address_ = 0;
};

}  // namespace gpubench::cuda
