#include "tools/phs_device.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <thread>

#include "core/clock.hpp"
#include "core/error.hpp"
#include "core/host.hpp"
#include "core/shared_library.hpp"

namespace gpubench {
namespace {

using Phs = int(void* out, std::size_t outlen, const void* in, std::size_t inlen, const void* salt,
                std::size_t saltlen, unsigned int t_cost, unsigned int m_cost);

constexpr const char* kernel_name = "phs";

unsigned int cost_argument(const Params& params, const std::string& key) {
  for (const auto& field : params.fields()) {
    const auto* value = std::get_if<std::uint64_t>(&field.value);
    if (field.key == key && value != nullptr && *value <= max_u32) {
      return static_cast<unsigned int>(*value);
    }
  }
  throw Infeasible(fmt::format("PHS() needs a {} that fits in 32 bits", key));
}

// C code may refuse a null pointer even with a length of 0.
const void* address_of(const Bytes& bytes) {
  return bytes.empty() ? static_cast<const void*>("") : bytes.data();
}

class PhsHasher final : public Hasher {
 public:
  PhsHasher(Phs* phs, const Params& params, Setup setup)
      : phs_(phs),
        tcost_(cost_argument(params, "tcost")),
        mcost_(cost_argument(params, "mcost")),
        output_bytes_(params.output_bytes()),
        setup_(std::move(setup)) {}

  [[nodiscard]] const Setup& setup() const override { return setup_; }

  void load(std::span<const Input> inputs) override {
    inputs_ = inputs;
    outputs_.assign(inputs.size() * output_bytes_, poison_byte);
  }

  double run() override {
    std::atomic<std::size_t> next = 0;
    std::atomic<int> refusal = 0;
    const auto work = [&] {
      for (std::size_t i = next++; i < inputs_.size(); i = next++) {
        if (const int status = call(i); status != 0) refusal = status;
      }
    };
    const std::uint64_t threads = std::min<std::uint64_t>(setup_.tuning.batch, inputs_.size());
    const double seconds = seconds_for([&] {
      std::vector<std::jthread> others;
      for (std::uint64_t i = 1; i < threads; ++i) others.emplace_back(work);
      work();
    });
    if (refusal != 0) throw DeviceError(fmt::format("PHS() returned {}", refusal.load()));
    return seconds;
  }

  [[nodiscard]] Bytes outputs() override { return outputs_; }

 private:
  int call(std::size_t slot) {
    const auto& [password, salt] = inputs_[slot];
    return phs_(&outputs_[slot * output_bytes_], output_bytes_, address_of(password),
                password.size(), address_of(salt), salt.size(), tcost_, mcost_);
  }

  Phs* phs_;
  unsigned int tcost_;
  unsigned int mcost_;
  std::size_t output_bytes_;
  Setup setup_;
  std::span<const Input> inputs_;
  Bytes outputs_;
};

class PhsDevice final : public Device {
 public:
  PhsDevice(const std::string& path, Phs* phs)
      : phs_(phs),
        info_{.id = "phs:" + path,
              .name = host::cpu_name(),
              .kind = DeviceKind::cpu,
              .api = "phs",
              .driver = path,
              .memory_bytes = host::total_memory(),
              .compute_units = host::cores()} {}

  [[nodiscard]] const DeviceInfo& info() const override { return info_; }

  [[nodiscard]] std::vector<std::string> kernel_names(
      const std::string& /*scheme*/) const override {
    return {kernel_name};
  }

  [[nodiscard]] std::vector<Tuning> candidates(const Params& /*params*/) override {
    return {{.kernel = kernel_name}};
  }

  [[nodiscard]] std::unique_ptr<Hasher> prepare(const ParamsPtr& params,
                                                const Request& request) override {
    const std::string& kernel = request.tuning.kernel;
    if (!kernel.empty() && kernel != kernel_name) {
      throw UsageError("--kernel", kernel, fmt::format("a library has only {}", kernel_name));
    }
    // With p > 1 the library starts its own threads.
    const std::uint64_t cores = request.cores != 0 ? request.cores : info_.compute_units;
    const std::uint64_t calls = std::max<std::uint64_t>(1, cores / params->parallelism());
    if (request.exact_batch && request.tuning.batch > calls) {
      throw Infeasible(fmt::format("{} cores make only {} calls of PHS() at once, not {}", cores,
                                   calls, request.tuning.batch));
    }
    const auto free = host::free_memory();
    const std::uint64_t batch =
        std::min(calls, fit_batch(request, calls, params->memory_bytes(), free.bytes, free.limit));
    return std::make_unique<PhsHasher>(phs_, *params,
                                       Setup{.tuning = {.kernel = kernel_name, .batch = batch},
                                             .memory_bytes = batch * params->memory_bytes(),
                                             .max_inputs = unlimited});
  }

 private:
  Phs* phs_;
  DeviceInfo info_;
};

}  // namespace

DevicePtr open_phs_device(const std::string& path) {
  const std::string valid = "give a shared library that exports PHS()";
  if (path.empty()) throw UsageError("--device", "phs:", valid);
  // The loader looks for a bare name only in the system's folders.
  const bool is_here = path.find('/') == std::string::npos && access(path.c_str(), F_OK) == 0;
  try {
    const SharedLibrary library(std::vector<std::string>{is_here ? "./" + path : path});
    return std::make_shared<PhsDevice>(path, library.function<Phs>("PHS"));
  } catch (const DeviceError& error) {
    throw UsageError("--device", "phs:" + path, fmt::format("{}; {}", error.what(), valid));
  }
}

}  // namespace gpubench
