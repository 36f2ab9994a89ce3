#include "gpu/probes.hpp"

#include <algorithm>

#include "core/clock.hpp"
#include "gpu/plan.hpp"

namespace gpubench::gpu {

namespace {

constexpr std::uint64_t group_size = 128;
constexpr std::uint64_t shared_bytes = 128;
constexpr std::uint64_t instructions_per_round = 128;
constexpr std::uint64_t piece_bytes = 16;
constexpr std::uint64_t pieces_per_group = 4 * group_size;

class Prober {
 public:
  explicit Prober(Runtime& runtime)
      : runtime_(runtime),
        bytes_(buffer_bytes(runtime)),
        module_(runtime.build(probe_source().defines, probe_source().text())),
        from_(runtime.allocate(bytes_)),
        to_(runtime.allocate(bytes_)) {
    runtime.fill(*from_, 1);
    runtime.fill(*to_, 0);
  }

  Probes run() {
    const std::uint64_t rate_groups =
        std::min(16 * runtime_.info().compute_units, bytes_ / 4 / group_size);
    const auto copy_groups = [](std::uint64_t pieces) { return pieces / pieces_per_group; };
    const double pieces =
        best_rate("probe_copy", pieces_per_group, bytes_ / piece_bytes, copy_groups);
    const double each = best_rate("probe_rate", 1, max_u32, [&](auto) { return rate_groups; });
    return {.copy_bytes_per_second = 2 * piece_bytes * pieces,
            .instruction_seconds = latency("probe_latency"),
            .operations_per_second = each * instructions_per_round * real(rate_groups * group_size),
            .shuffle_seconds = runtime_.limits().shuffle_width != 0 ? latency("probe_shuffle") : 0,
            .shared_read_seconds = latency("probe_shared_read")};
  }

 private:
  // Far larger than any cache, where memory allows.
  static std::uint64_t buffer_bytes(Runtime& runtime) {
    const std::uint64_t wanted = runtime.info().kind == DeviceKind::cpu ? 256 * MiB : 2 * GiB;
    const std::uint64_t room =
        std::min({wanted, runtime.free_bytes() / 4, runtime.limits().buffer_bytes});
    constexpr std::uint64_t group_bytes = pieces_per_group * piece_bytes;
    return std::max(room - room % group_bytes, group_bytes);
  }

  double latency(const char* name) {
    return 1 / (instructions_per_round * best_rate(name, 1, max_u32, [](auto) { return 1U; }));
  }

  // Units a second. The work grows until the launch's own cost is a small part of the time, and
  // the best of several tries counts, since a probe asks what the device can do.
  template <class Groups>
  double best_rate(const char* name, std::uint64_t units, std::uint64_t most, Groups groups) {
    constexpr double long_enough = 0.02;
    const std::unique_ptr<Kernel> kernel = module_->kernel(name, group_size, shared_bytes);
    std::array<Buffer*, Arguments::buffer_count> buffers{};
    buffers.fill(to_.get());
    buffers[0] = from_.get();
    const auto time = [&] {
      const std::array<std::uint64_t, Arguments::number_count> numbers{
          1, 0, 0, 0, 0, units, 0, 0x9e3779b1, 0x7f4a7c15};
      return seconds_for([&] {
        kernel->launch(groups(units), {buffers, numbers});
        runtime_.finish();
      });
    };
    time();
    while (units < most && time() < long_enough) units = std::min(units * 4, most);
    return real(units) / std::min({time(), time(), time()});
  }

  Runtime& runtime_;
  std::uint64_t bytes_;
  std::unique_ptr<Module> module_;
  std::unique_ptr<Buffer> from_;
  std::unique_ptr<Buffer> to_;
};

}  // namespace

Source probe_source() {
  return make_program(
             group_size, shared_bytes, {}, {"probes.cl"},
             {"probe_copy", "probe_latency", "probe_shuffle", "probe_shared_read", "probe_rate"})
      .source;
}

Probes run_probes(Runtime& runtime) { return Prober(runtime).run(); }

}  // namespace gpubench::gpu
