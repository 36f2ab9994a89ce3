#include "cuda/module.hpp"

#include <algorithm>
#include <array>

#include "core/error.hpp"
#include "cuda/buffer.hpp"

namespace gpubench::cuda {
namespace {

// Shared by a module and its kernels, so that either may outlive the other.
class Code {
 public:
  Code(std::shared_ptr<Context> context, const std::string& image, std::string origin)
      : context_(std::move(context)), origin_(std::move(origin)) {
    check(context_->enter().cuModuleLoadData(&module_, image.c_str()), "code");
  }
  ~Code() {
    if (context_->enter_to_release()) context_->driver().cuModuleUnload(module_);
  }
  Code(const Code&) = delete;
  Code& operator=(const Code&) = delete;

  [[nodiscard]] Context& context() const { return *context_; }

  CUfunction function(const std::string& name) {
    CUfunction found = nullptr;
    // Drivers that load lazily judge the code only now.
    check(context_->enter().cuModuleGetFunction(&found, module_, name.c_str()), "kernel " + name);
    return found;
  }

 private:
  void check(CUresult result, const std::string& what) {
    const std::string action = "loading " + what + " from " + origin_ +
                               " into the driver for CUDA " + context_->driver().version_text();
    const auto fail = [&](const std::string& remedy) {
      throw DeviceError(action + ": " + context_->driver().describe(result) + "; " + remedy);
    };
    if (result == CUDA_ERROR_NO_BINARY_FOR_GPU) {
      fail("set LYRA2_GPUBENCH_NVRTC to a libnvrtc.so that is new enough to know this card, sm_" +
           std::to_string(context_->card().architecture));
    }
    if (result == CUDA_ERROR_INVALID_IMAGE || result == CUDA_ERROR_UNSUPPORTED_PTX_VERSION) {
      fail(
          "update the driver, or set LYRA2_GPUBENCH_NVRTC to a libnvrtc.so that is no newer than "
          "it");
    }
    context_->check(result, action);
  }

  std::shared_ptr<Context> context_;
  std::string origin_;
  CUmodule module_ = nullptr;
};

class Kernel final : public gpu::Kernel {
 public:
  Kernel(std::shared_ptr<Code> code, std::string name, std::uint64_t group_size,
         std::uint64_t shared_bytes)
      : code_(std::move(code)),
        name_(std::move(name)),
        group_size_(group_size),
        shared_bytes_(shared_bytes) {
    Context& context = code_->context();
    function_ = code_->function(name_);
    // Without this a launch may ask for 48 KiB at most.
    set_attribute(CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, shared_bytes_);
    set_attribute(CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT, 100);
    int groups = 0;
    context.check(context.driver().cuOccupancyMaxActiveBlocksPerMultiprocessor(
                      &groups, function_, static_cast<int>(group_size_), shared_bytes_),
                  "finding the occupancy of " + name_);
    groups_per_unit_ = static_cast<std::uint64_t>(groups);
  }

  void launch(std::uint64_t groups, const gpu::Arguments& arguments) override {
    constexpr std::uint64_t max_groups = max_u32 / 2;
    if (groups > max_groups) throw DeviceError("more groups than one CUDA launch takes");
    Context& context = code_->context();
    const Driver& driver = context.enter();
    set_attribute(CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT, carve_out_percent(groups));

    // The driver takes the address of each argument, and copies them before it returns.
    constexpr std::size_t count = gpu::Arguments::buffer_count + gpu::Arguments::number_count;
    std::array<std::uint64_t, count> values{};
    std::array<void*, count> addresses{};
    std::size_t next = 0;
    for (const gpu::Buffer* buffer : arguments.buffers) {
      values[next++] = Buffer::from(*buffer).address();
    }
    for (const std::uint64_t number : arguments.numbers) values[next++] = number;
    for (std::size_t i = 0; i < count; ++i) addresses[i] = &values[i];

    context.check(driver.cuLaunchKernel(function_, static_cast<unsigned>(groups), 1, 1,
                                        static_cast<unsigned>(group_size_), 1, 1,
                                        static_cast<unsigned>(shared_bytes_), nullptr,
                                        addresses.data(), nullptr),
                  "launching " + name_);
    context.note_launch(name_);
  }

  [[nodiscard]] std::uint64_t resident_groups() const override {
    return groups_per_unit_ * code_->context().card().info.compute_units;
  }

 private:
  // Shared memory and the L1 cache divide one store. Take what the groups on a multiprocessor
  // need, and leave the rest to the cache, which serves the random reads of rows not on chip.
  [[nodiscard]] std::uint64_t carve_out_percent(std::uint64_t groups) const {
    constexpr std::uint64_t allocation_unit = 256;
    const Card& card = code_->context().card();
    const std::uint64_t needed =
        std::min(groups_per_unit_, divide_up(groups, card.info.compute_units)) *
        round_up(shared_bytes_ + card.reserved_shared_bytes, allocation_unit);
    return std::min<std::uint64_t>(100, divide_up(100 * needed, card.info.shared_bytes_per_unit));
  }

  void set_attribute(CUfunction_attribute attribute, std::uint64_t value) {
    Context& context = code_->context();
    context.check(
        context.driver().cuFuncSetAttribute(function_, attribute, static_cast<int>(value)),
        "setting the shared memory of " + name_);
  }

  std::shared_ptr<Code> code_;
  std::string name_;
  std::uint64_t group_size_;
  std::uint64_t shared_bytes_;
  CUfunction function_ = nullptr;
  std::uint64_t groups_per_unit_ = 0;
};

class Module final : public gpu::Module {
 public:
  explicit Module(std::shared_ptr<Code> code) : code_(std::move(code)) {}

  std::unique_ptr<gpu::Kernel> kernel(const std::string& name, std::uint64_t group_size,
                                      std::uint64_t shared_bytes) override {
    return std::make_unique<Kernel>(code_, name, group_size, shared_bytes);
  }

 private:
  std::shared_ptr<Code> code_;
};

}  // namespace

std::unique_ptr<gpu::Module> load_module(std::shared_ptr<Context> context, const std::string& image,
                                         std::string origin) {
  return std::make_unique<Module>(
      std::make_shared<Code>(std::move(context), image, std::move(origin)));
}

}  // namespace gpubench::cuda
