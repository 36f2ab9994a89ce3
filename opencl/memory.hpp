#pragma once

#include "gpu/runtime.hpp"
#include "opencl/queue.hpp"

namespace gpubench::opencl {

class Memory final : public gpu::Buffer {
 public:
  Memory(QueuePtr queue, std::uint64_t bytes);
  Memory(const Memory&) = delete;
  Memory& operator=(const Memory&) = delete;
  ~Memory() override;

  static Memory& of(gpu::Buffer& buffer) { return dynamic_cast<Memory&>(buffer); }

  [[nodiscard]] cl_mem handle() const { return memory_.get(); }
  void fill(std::uint8_t byte);
  void write(ByteView from);
  void read(std::span<std::uint8_t> to);

 private:
  void create(cl_mem_flags flags, void* host_memory);
  void create_in_huge_pages();
  void create_on_card();

  QueuePtr queue_;
  std::uint64_t bytes_;
  Owned<cl_mem> memory_;
};

}  // namespace gpubench::opencl
