#include "gpu/device.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/clock.hpp"
#include "core/error.hpp"
#include "gpu/hasher.hpp"
#include "gpu/probes.hpp"

namespace gpubench::gpu {
namespace {

class GpuDevice final : public Device {
 public:
  explicit GpuDevice(std::unique_ptr<Runtime> runtime) : runtime_(std::move(runtime)) {}

  [[nodiscard]] const DeviceInfo& info() const override { return runtime_->info(); }

  [[nodiscard]] std::vector<std::string> kernel_names(const std::string& scheme) const override {
    return kernels_for(scheme).names;
  }

  std::vector<Tuning> candidates(const Params& params) override {
    return gpu::candidates(params, limits());
  }

  std::unique_ptr<Hasher> prepare(const ParamsPtr& params, const Request& request) override {
    const auto built =
        std::make_shared<BuiltPlan>(BuiltPlan{plan_for(*params, request.tuning, limits())});
    // The inputs are small, and no larger than the state unless a password is long.
    const std::uint64_t hash_bytes =
        matrix_stride(built->plan) + 2 * built->plan.state_bytes + params->output_bytes();
    fit(built->plan, request, 1, hash_bytes);

    Setup setup{.tuning = built->plan.tuning, .traffic_bytes = built->plan.traffic_bytes};
    setup.compile_seconds = seconds_for([&] { build(*built); });
    const std::uint64_t preferred = preferred_batch(*params, *built);
    const std::uint64_t planned = fit(built->plan, request, preferred, hash_bytes);

    // Each refusal doubles the cut, so a small shortfall costs little and a large one few tries.
    std::uint64_t cut = divide_up(planned, 64);
    for (std::uint64_t batch = planned;; batch -= std::min(cut, divide_up(batch, 2)), cut *= 2) {
      setup.tuning.batch = setup.max_inputs = batch;
      setup.resident = std::min(batch, divide_up(preferred, built->plan.waves));
      setup.memory_bytes = batch * hash_bytes;
      try {
        return make_hasher(*runtime_, params, built, setup);
      } catch (const OutOfDeviceMemory& refusal) {
        if (batch == 1 || (request.exact_batch && request.tuning.batch != 0)) throw;
        cut = std::min(cut, planned);
        setup.notes = {fmt::format("the batch is below the {} that free memory allowed: {}",
                                   planned, refusal.what())};
      }
    }
  }

  std::optional<Probes> probe() override {
    if (!probes_) probes_ = run_probes(*runtime_);
    return probes_;
  }

 private:
  Limits limits() {
    Limits stated = runtime_->limits();
    stated.kind = info().kind;
    return stated;
  }

  void build(BuiltPlan& built) {
    for (const Program& program : built.plan.programs) {
      built.modules.push_back(runtime_->build(program.source.defines, program.source.text));
    }
    for (const Stage& stage : built.plan.stages) {
      const Program& program = built.plan.programs[stage.program];
      built.kernels.push_back(built.modules[stage.program]->kernel(stage.kernel, program.group_size,
                                                                   program.shared_bytes));
    }
  }

  std::uint64_t fit(const Plan& plan, const Request& request, std::uint64_t preferred,
                    std::uint64_t hash_bytes) {
    const std::uint64_t free = runtime_->free_bytes();
    // The driver needs some room of its own to launch.
    const std::uint64_t usable = free - std::min(free / 64, 256 * MiB);
    const std::uint64_t batch = fit_batch(request, preferred, hash_bytes, usable, info().id);

    const std::uint64_t buffer_bytes = limits().buffer_bytes;
    const std::uint64_t per_buffer = buffer_bytes / matrix_stride(plan);
    if (per_buffer == 0) {
      throw Infeasible("the largest buffer of " + info().id, matrix_stride(plan), buffer_bytes);
    }
    // The kernels count hashes in 32 bits.
    const std::uint64_t addressable =
        std::min(saturating_product(per_buffer, matrix_buffer_count), max_u32 / 2);
    return fit_batch(request, batch, hash_bytes,
                     std::min(usable, saturating_product(addressable, hash_bytes)),
                     "the buffers of " + info().id);
  }

  [[nodiscard]] std::uint64_t resident_groups(const BuiltPlan& built) const {
    const std::size_t stage = built.plan.main_stage;
    if (const std::uint64_t told = built.kernels[stage]->resident_groups()) return told;
    const Program& program = built.plan.programs[built.plan.stages[stage].program];
    std::uint64_t per_unit = std::clamp<std::uint64_t>(2048 / program.group_size, 1, 32);
    if (program.shared_bytes != 0 && info().shared_bytes_per_unit != 0) {
      // NVIDIA keeps 1 KiB of each group's for itself.
      per_unit = std::clamp<std::uint64_t>(
          info().shared_bytes_per_unit / (program.shared_bytes + KiB), 1, per_unit);
    }
    return per_unit * info().compute_units;
  }

  // As many as run at once: more would only wait their turn.
  [[nodiscard]] std::uint64_t preferred_batch(const Params& params, const BuiltPlan& built) const {
    const Stage& stage = built.plan.stages[built.plan.main_stage];
    // A CPU's cores take small hashes several at a time, so that the launch is a small part.
    const std::uint64_t groups =
        info().kind == DeviceKind::cpu
            ? info().compute_units *
                  std::clamp<std::uint64_t>(16 * MiB / params.memory_bytes(), 1, 64)
            : resident_groups(built) * built.plan.waves;
    const std::uint64_t hashes = groups * stage.items_per_group / stage.items_per_hash;
    return std::clamp<std::uint64_t>(hashes, 1, GiB / params.output_bytes());
  }

  std::unique_ptr<Runtime> runtime_;
  std::optional<Probes> probes_;
};

}  // namespace

DevicePtr open_device(std::unique_ptr<Runtime> runtime) {
  return std::make_shared<GpuDevice>(std::move(runtime));
}

}  // namespace gpubench::gpu
