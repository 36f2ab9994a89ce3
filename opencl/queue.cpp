#include "opencl/queue.hpp"

#include <array>
#include <utility>

namespace gpubench::opencl {

Queue::Queue(const Hardware& hardware)
    : hardware_(hardware),
      context_(nullptr, api().clReleaseContext),
      queue_(nullptr, api().clReleaseCommandQueue) {
  const std::array<cl_context_properties, 3> properties{
      CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(hardware.platform()), 0};
  cl_device_id device = hardware.device();
  cl_int status = CL_SUCCESS;
  context_.reset(api().clCreateContext(properties.data(), 1, &device, nullptr, nullptr, &status));
  check("clCreateContext", status);
  queue_.reset(api().clCreateCommandQueue(context(), device, 0, &status));
  check("clCreateCommandQueue", status);
}

// Without the flush a driver may join launches, which a watchdog would then time as one.
void Queue::submit(cl_event event) {
  pending_.emplace_back(event, api().clReleaseEvent);
  check("clFlush", api().clFlush(handle()));
}

// clFinish need not report a command that failed; only the command's event does.
void Queue::finish() {
  const auto events = std::exchange(pending_, {});
  const cl_int finished = api().clFinish(handle());
  has_failed = true;
  for (const auto& event : events) {
    cl_int state = CL_COMPLETE;
    const cl_int asked = api().clGetEventInfo(event.get(), CL_EVENT_COMMAND_EXECUTION_STATUS,
                                              sizeof state, &state, nullptr);
    if (asked == CL_SUCCESS && state < 0) check("a queued OpenCL command", state);
  }
  check("clFinish", finished);
  has_failed = false;
}

void Queue::drain() noexcept {
  api().clFinish(handle());
  pending_.clear();
}

}  // namespace gpubench::opencl
