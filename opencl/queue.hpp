#pragma once

#include <vector>

#include "opencl/hardware.hpp"

namespace gpubench::opencl {

// A context on one device, and its one in-order queue.
class Queue {
 public:
  explicit Queue(const Hardware& hardware);
  Queue(const Queue&) = delete;
  Queue& operator=(const Queue&) = delete;
  ~Queue() { drain(); }

  [[nodiscard]] const Hardware& hardware() const { return hardware_; }
  [[nodiscard]] const Api& api() const { return hardware_.api(); }
  [[nodiscard]] cl_context context() const { return context_.get(); }
  [[nodiscard]] cl_command_queue handle() const { return queue_.get(); }

  // Takes the event of a command just enqueued, and sends the command to the device.
  void submit(cl_event event);
  // Waits, and throws if any submitted command failed.
  void finish();
  // Waits, and forgets any failure; for clean-up.
  void drain() noexcept;

  std::uint64_t held_bytes = 0;  // in this context's buffers
  bool has_failed = false;       // a kernel that crashes may take its context with it

 private:
  Hardware hardware_;
  Owned<cl_context> context_;
  Owned<cl_command_queue> queue_;
  std::vector<Owned<cl_event>> pending_;
};
using QueuePtr = std::shared_ptr<Queue>;

}  // namespace gpubench::opencl
