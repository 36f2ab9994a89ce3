#include "opencl/program.hpp"

#include "core/error.hpp"
#include "core/text.hpp"
#include "opencl/memory.hpp"
#include "opencl/pocl_cache.hpp"

namespace gpubench::opencl {
namespace {

bool is_pocl(const Hardware& hardware) {
  return hardware.platform_name() == "Portable Computing Language";
}

class Kernel final : public gpu::Kernel {
 public:
  Kernel(QueuePtr queue, cl_program program, const std::string& name, std::size_t group_size)
      : queue_(std::move(queue)),
        kernel_(nullptr, queue_->api().clReleaseKernel),
        group_size_(group_size) {
    cl_int status = CL_SUCCESS;
    kernel_.reset(queue_->api().clCreateKernel(program, name.c_str(), &status));
    if (status == CL_INVALID_KERNEL_NAME && is_pocl(queue_->hardware())) {
      throw DeviceError(describe_failure("clCreateKernel " + name, status) + "; " +
                        pocl_cache_remedy());
    }
    check("clCreateKernel " + name, status);
  }

  void launch(std::uint64_t groups, const gpu::Arguments& arguments) override {
    cl_uint index = 0;
    const auto pass = [&](const void* value, std::size_t size) {
      check("clSetKernelArg", queue_->api().clSetKernelArg(kernel_.get(), index++, size, value));
    };
    for (gpu::Buffer* buffer : arguments.buffers) {
      cl_mem memory = Memory::of(*buffer).handle();
      pass(static_cast<const void*>(&memory), sizeof(cl_mem));
    }
    for (const cl_ulong number : arguments.numbers) pass(&number, sizeof number);

    const std::size_t threads = groups * group_size_;
    cl_event event = nullptr;
    check_allocating("clEnqueueNDRangeKernel", queue_->api().clEnqueueNDRangeKernel(
                                                   queue_->handle(), kernel_.get(), 1, nullptr,
                                                   &threads, &group_size_, 0, nullptr, &event));
    queue_->submit(event);
  }

  [[nodiscard]] std::uint64_t resident_groups() const override { return 0; }

 private:
  QueuePtr queue_;
  Owned<cl_kernel> kernel_;
  std::size_t group_size_;
};

class Program final : public gpu::Module {
 public:
  explicit Program(QueuePtr queue)
      : queue_(std::move(queue)),
        device_(queue_->hardware().device()),
        program_(nullptr, api().clReleaseProgram) {}

  // False if the driver no longer takes this binary.
  bool load(const std::string& binary, const std::string& options) {
    const auto* bytes = reinterpret_cast<const unsigned char*>(binary.data());
    const std::size_t size = binary.size();
    cl_int status = CL_SUCCESS;
    program_.reset(api().clCreateProgramWithBinary(queue_->context(), 1, &device_, &size, &bytes,
                                                   nullptr, &status));
    return status == CL_SUCCESS && build(options) == CL_SUCCESS;
  }

  void compile(const std::string& source, const std::string& options) {
    const char* text = source.c_str();
    cl_int status = CL_SUCCESS;
    program_.reset(api().clCreateProgramWithSource(queue_->context(), 1, &text, nullptr, &status));
    check("clCreateProgramWithSource", status);
    status = build(options);
    if (status != CL_SUCCESS) {
      throw DeviceError(describe_failure("clBuildProgram", status) + ": " + log());
    }
  }

  // Empty if the driver gives none.
  [[nodiscard]] std::string binary() const {
    const auto ask = [&](cl_program_info what, std::size_t size, void* value) {
      return api().clGetProgramInfo(program_.get(), what, size, value, nullptr) == CL_SUCCESS;
    };
    std::size_t size = 0;
    if (!ask(CL_PROGRAM_BINARY_SIZES, sizeof size, &size) || size == 0) return {};
    std::string bytes(size, '\0');
    char* destination = bytes.data();
    return ask(CL_PROGRAM_BINARIES, sizeof(char*), static_cast<void*>(&destination)) ? bytes : "";
  }

  // Local memory is a static array in the source, so the launch needs no size for it.
  std::unique_ptr<gpu::Kernel> kernel(const std::string& name, std::uint64_t group_size,
                                      std::uint64_t /*shared_bytes*/) override {
    return std::make_unique<Kernel>(queue_, program_.get(), name, group_size);
  }

 private:
  [[nodiscard]] const Api& api() const { return queue_->api(); }

  cl_int build(const std::string& options) {
    return api().clBuildProgram(program_.get(), 1, &device_, options.c_str(), nullptr, nullptr);
  }

  // On one line, and only the start: the first error is the one that explains the rest.
  [[nodiscard]] std::string log() const {
    constexpr std::size_t longest = 1500;
    const std::string text = query_text([&](auto... result) {
      return api().clGetProgramBuildInfo(program_.get(), device_, CL_PROGRAM_BUILD_LOG, result...);
    });
    return printable(join(split(trimmed(text).substr(0, longest), '\n'), " | "));
  }

  QueuePtr queue_;
  cl_device_id device_;
  Owned<cl_program> program_;
};

// PoCL keeps its own cache, and compiles every kernel a second time if asked for a binary.
// Oclgrind only interprets.
bool gains_from_cache(const Hardware& hardware) {
  return !is_pocl(hardware) && hardware.platform_name() != "Oclgrind";
}

}  // namespace

std::unique_ptr<gpu::Module> build_program(const QueuePtr& queue, const DiskCache& cache,
                                           const std::string& source, const std::string& options) {
  auto program = std::make_unique<Program>(queue);
  if (owns_signals && is_pocl(queue->hardware())) name_pocl_cache_on_a_crash();
  if (!gains_from_cache(queue->hardware())) {
    program->compile(source, options);
    return program;
  }
  const std::string key = join({queue->hardware().compiler_identity(), options, source}, "\n");
  if (const auto binary = cache.get(key); binary && program->load(*binary, options)) return program;
  program->compile(source, options);
  if (const std::string binary = program->binary(); !binary.empty()) cache.put(key, binary);
  return program;
}

}  // namespace gpubench::opencl
