#include "devices/foreign/device.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <limits>

#include "core/error.hpp"
#include "core/foreign.hpp"
#include "core/host.hpp"
#include "devices/foreign/fingerprint.hpp"
#include "devices/foreign/worker.hpp"

namespace gpubench::foreign {
namespace {

// The workers live from run to run, so that a library is as warm as in a server.
class WorkerPool final : public ForeignHasher {
 public:
  WorkerPool(std::unique_ptr<Caller> caller, Setup setup, double patience_seconds)
      : caller_(std::move(caller)), setup_(std::move(setup)) {
    while (workers_.size() < setup_.tuning.batch) {
      workers_.emplace_back(caller_->code(), patience_seconds);
    }
  }

  [[nodiscard]] const Setup& setup() const override { return setup_; }

  void load(std::span<const Input> inputs) override {
    jobs_.clear();
    outputs_.clear();
    for (const Input& input : inputs) {
      if (!input.data.empty() || !input.secret.empty() || !input.prior.empty()) {
        throw Infeasible("someone else's code can be given only a password and a salt");
      }
      jobs_.push_back(caller_->job(input));
    }
  }

  // From the first worker's first hash to the last one's last, so no message is timed.
  double run() override {
    const std::size_t busy = std::min(workers_.size(), jobs_.size());
    for (std::size_t i = 0; i < busy; ++i) {
      const std::size_t first = i * jobs_.size() / busy;
      workers_[i].load(std::span(jobs_).subspan(first, (i + 1) * jobs_.size() / busy - first));
    }
    for (std::size_t i = 0; i < busy; ++i) workers_[i].start();

    double start = std::numeric_limits<double>::max();
    double end = 0;
    outputs_.clear();
    peak_memory_bytes_ = 0;
    for (std::size_t i = 0; i < busy; ++i) {
      const Report report = workers_[i].finish();
      start = std::min(start, report.start);
      end = std::max(end, report.end);
      cpu_seconds_ += report.cpu_seconds;
      peak_memory_bytes_ = std::max(peak_memory_bytes_, report.peak_memory_bytes);
      for (const std::string& output : report.outputs) append(outputs_, caller_->hash_in(output));
    }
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
  std::deque<Worker> workers_;
  std::vector<Message> jobs_;
  Bytes outputs_;
  double cpu_seconds_ = 0;
  std::uint64_t peak_memory_bytes_ = 0;
};

}  // namespace

ForeignDevice::ForeignDevice(const std::string& api, const std::string& what,
                             const std::vector<std::string>& files)
    : info_{.id = api + ":" + what,
            .name = host::cpu_name(),
            .kind = DeviceKind::cpu,
            .api = api,
            .driver = fingerprint(files),
            .memory_bytes = host::total_memory(),
            .compute_units = host::cores()} {}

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
  return std::make_unique<WorkerPool>(caller_for(*params),
                                      Setup{.tuning = {.kernel = info_.api, .batch = batch},
                                            .memory_bytes = batch * params->memory_bytes(),
                                            .max_inputs = unlimited},
                                      request.patience_seconds);
}

}  // namespace gpubench::foreign
