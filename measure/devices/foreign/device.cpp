#include "measure/devices/foreign/device.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <ranges>

#include "core/error.hpp"
#include "core/foreign.hpp"
#include "core/host.hpp"

namespace gpubench::foreign {
namespace {

// The workers live from run to run, so that a library is as warm as in a server.
class WorkerPool final : public ForeignHasher {
 public:
  // Takes workers from `idle`, and gives them back unless a run has failed.
  WorkerPool(std::unique_ptr<Caller> caller, Setup setup, double patience_seconds,
             const Message& code, Workers& idle)
      : caller_(std::move(caller)),
        setup_(std::move(setup)),
        patience_seconds_(patience_seconds),
        idle_(&idle) {
    while (workers_.size() < setup_.tuning.batch) {
      if (idle.empty()) idle.emplace_back(code, patience_seconds);
      workers_.splice(workers_.end(), idle, idle.begin());
    }
  }
  WorkerPool(const WorkerPool&) = delete;
  WorkerPool& operator=(const WorkerPool&) = delete;
  ~WorkerPool() override {
    if (is_sound_) idle_->splice(idle_->begin(), workers_);
  }

  [[nodiscard]] const Setup& setup() const override { return setup_; }

  void load(std::span<const Input> inputs) override {
    jobs_.clear();
    outputs_.clear();
    for (const Input& input : inputs) {
      if (!input.data.empty() || !input.secret.empty() || !input.prior.empty()) {
        throw Unsupported("someone else's code can be given only a password and a salt");
      }
      jobs_.push_back(caller_->job(input));
    }
  }

  // From the first worker's first hash to the last one's last, so no message is timed.
  double run() override {
    is_sound_ = false;
    const std::size_t count = std::min(workers_.size(), jobs_.size());
    const std::ranges::subrange busy(
        workers_.begin(), std::next(workers_.begin(), static_cast<std::ptrdiff_t>(count)));
    for (std::size_t i = 0; Worker& worker : busy) {
      const std::size_t first = i++ * jobs_.size() / count;
      worker.load(std::span(jobs_).subspan(first, i * jobs_.size() / count - first),
                  patience_seconds_);
    }
    for (Worker& worker : busy) worker.start();

    double start = std::numeric_limits<double>::max();
    double end = 0;
    outputs_.clear();
    peak_memory_bytes_ = 0;
    std::vector<std::string> outputs;
    for (Worker& worker : busy) {
      const Report report = worker.finish();
      start = std::min(start, report.start);
      end = std::max(end, report.end);
      cpu_seconds_ += report.cpu_seconds;
      peak_memory_bytes_ = std::max(peak_memory_bytes_, report.peak_memory_bytes);
      outputs.insert(outputs.end(), report.outputs.begin(), report.outputs.end());
    }
    is_sound_ = true;
    for (const std::string& output : outputs) append(outputs_, caller_->hash_in(output));
    return end - start;
  }

  [[nodiscard]] Bytes outputs() override { return outputs_; }
  [[nodiscard]] double cpu_seconds() const override { return cpu_seconds_; }
  [[nodiscard]] std::optional<std::uint64_t> peak_memory_bytes() const override {
    if (peak_memory_bytes_ == 0) return {};
    return peak_memory_bytes_;
  }

 private:
  std::unique_ptr<Caller> caller_;
  Setup setup_;
  double patience_seconds_;
  Workers* idle_;
  Workers workers_;
  bool is_sound_ = true;
  std::vector<Message> jobs_;
  Bytes outputs_;
  double cpu_seconds_ = 0;
  std::uint64_t peak_memory_bytes_ = 0;
};

}  // namespace

ForeignDevice::ForeignDevice(const std::string& api, const std::string& what, Message code,
                             std::string driver)
    : info_{.id = api + ":" + what,
            .name = host::cpu_name(),
            .kind = DeviceKind::cpu,
            .api = api,
            .driver = std::move(driver),
            .memory_bytes = host::total_memory(),
            .compute_units = host::cores()},
      code_(std::move(code)) {}

std::vector<std::string> ForeignDevice::kernel_names(const Scheme& /*scheme*/) const {
  return {info_.api};
}

std::vector<Tuning> ForeignDevice::candidates(const Params& /*params*/) {
  return {{.kernel = info_.api}};
}

std::unique_ptr<Hasher> ForeignDevice::prepare(const ParamsPtr& params, const Request& request) {
  const std::string& kernel = request.tuning.kernel;
  if (!kernel.empty() && kernel != info_.api) {
    throw UsageError(keyed("kernel"), kernel, "this device has only " + info_.api);
  }
  // With p > 1 the code starts its own threads.
  const std::uint64_t cores = request.cores != 0 ? request.cores : info_.compute_units;
  const std::uint64_t calls = std::max<std::uint64_t>(1, cores / params->parallelism());
  if (request.exact_batch && request.tuning.batch > calls) {
    throw Infeasible(fmt::format("{} cores make only {} calls at once, not {}", cores, calls,
                                 request.tuning.batch));
  }
  const auto free = host::free_memory();
  const std::uint64_t batch =
      std::min(calls, fit_batch(request, calls, params->memory_bytes(), free.bytes, free.limit));
  return std::make_unique<WorkerPool>(caller_for(params),
                                      Setup{.tuning = {.kernel = info_.api, .batch = batch},
                                            .memory_bytes = batch * params->memory_bytes(),
                                            .max_inputs = unlimited},
                                      request.patience_seconds, code_, idle_);
}

}  // namespace gpubench::foreign
