#include "cpu/device.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/host.hpp"
#include "core/text.hpp"
#include "cpu/hasher.hpp"

namespace gpubench::cpu {
namespace {

std::string kernel_name(std::uint64_t interleave) {
  return interleave == 1 ? "single" : "interleave" + std::to_string(interleave);
}

class CpuDevice final : public Device {
 public:
  CpuDevice(const std::string& id, const InstructionSet& set)
      : isa_(set.isa),
        info_{.id = id,
              .name = host::cpu_name(),
              .api = "native",
              .driver = set.name,
              .memory_bytes = host::total_memory(),
              .compute_units = host::cores()} {}

  [[nodiscard]] const DeviceInfo& info() const override { return info_; }

  [[nodiscard]] std::vector<std::string> kernel_names(const Scheme& scheme) const override {
    const auto widest = std::min<std::uint64_t>(interleave_of(isa_), scheme.engine->interleave);
    std::vector<std::string> names;
    for (std::uint64_t width = 1; width <= widest; ++width) names.push_back(kernel_name(width));
    return names;
  }

  std::vector<Tuning> candidates(const Params& params) override {
    std::vector<Tuning> tunings;
    for (const std::string& name : kernel_names(params.scheme())) tunings.push_back({name});
    // Where there is a choice, one hash at a time is the least likely to win.
    std::ranges::rotate(tunings, tunings.begin() + 1);
    return tunings;
  }

  std::unique_ptr<Hasher> prepare(const ParamsPtr& params, const Request& request) override {
    const std::uint64_t cores = request.cores != 0 ? request.cores : info_.compute_units;
    const std::uint64_t lanes = params->parallelism();
    const bool attack = request.workload == Workload::attack;
    const std::uint64_t interleave = attack ? interleave_for(*params, request.tuning.kernel) : 1;
    const std::uint64_t preferred =
        attack ? cores * interleave : std::max<std::uint64_t>(cores / lanes, 1);

    const host::FreeMemory free = host::free_memory();
    // Room for stacks, buffers and the rounding to huge pages, so that a cgroup does not kill us.
    const std::uint64_t reserve = 8 * MiB + free.bytes / 64;
    const std::uint64_t batch = fit_batch(request, preferred, params->memory_bytes(),
                                          saturating_difference(free.bytes, reserve), free.limit);

    BatchLayout layout{.workers = std::min(divide_up(batch, interleave), cores),
                       .interleave = interleave};
    layout.batch = std::min(batch, layout.workers * interleave);
    layout.threads_per_hash = std::clamp<std::uint64_t>(cores / layout.workers, 1, lanes);
    layout.fresh_memory = request.workload == Workload::cold_login;

    Setup setup{.tuning = {.kernel = kernel_name(interleave), .batch = layout.batch},
                .memory_bytes = layout.batch * params->memory_bytes(),
                .max_inputs = unlimited};
    if (request.exact_batch && layout.batch < batch) {
      setup.notes.push_back("the batch is " + std::to_string(layout.batch) +
                            ": all that these cores keep in flight with this kernel");
    }
    if (layout.batch < interleave) {
      setup.notes.push_back("the batch fills only " + std::to_string(layout.batch) + " of the " +
                            std::to_string(interleave) + " hashes that this kernel interleaves");
    }
    if (const char* library = params->scheme().engine->library;
        library != nullptr && isa_ != Isa::reference) {
      setup.notes.push_back(
          std::string("computed by ") + library +
          ", which picks its own instructions and sets up its own memory in every call");
    }
    return make_hasher(params, isa_, layout, setup);
  }

 private:
  [[nodiscard]] std::uint64_t interleave_for(const Params& params,
                                             const std::string& kernel) const {
    if (kernel.empty()) return 1;
    const std::vector<std::string> names = kernel_names(params.scheme());
    const auto found = std::ranges::find(names, kernel);
    if (found == names.end())
      throw Infeasible(info_.id + " has no kernel " + printable(kernel) + " for " +
                       params.scheme().name);
    return static_cast<std::uint64_t>(found - names.begin()) + 1;
  }

  Isa isa_;
  DeviceInfo info_;
};

}  // namespace

DevicePtr open_device(const std::string& id, const InstructionSet& set) {
  return std::make_shared<CpuDevice>(id, set);
}

}  // namespace gpubench::cpu
