#pragma once

#include <algorithm>
#include <atomic>
#include <functional>

#include "core/device.hpp"

namespace gpubench::advice {

// A CPU whose hash time is a function of the parameters. Its hashers may run on several threads,
// and share the clock's advance as if they ran side by side.
class ScriptedCpu final : public Device {
 public:
  explicit ScriptedCpu(std::atomic<double>& clock, const std::string& id = "cpu")
      : now_(&clock), info_{.id = id, .name = "Scripted", .api = id == "cpu" ? "native" : "lib"} {}

  std::function<double(const Params&)> seconds = [](const Params&) { return 1e-6; };
  bool is_wrong = false;
  std::atomic<std::uint64_t> most_bytes_held{0};

  [[nodiscard]] const DeviceInfo& info() const override { return info_; }
  [[nodiscard]] std::vector<std::string> kernel_names(const Scheme&) const override { return {}; }
  std::vector<Tuning> candidates(const Params&) override { return {}; }
  std::unique_ptr<Hasher> prepare(const ParamsPtr& params, const Request& request) override {
    const std::uint64_t at_once = std::max<std::uint64_t>(request.cores / params->parallelism(), 1);
    return std::make_unique<ScriptedHasher>(
        *this, params, request.tuning.batch != 0 ? request.tuning.batch : at_once);
  }

 private:
  class ScriptedHasher final : public Hasher {
   public:
    ScriptedHasher(ScriptedCpu& cpu, ParamsPtr params, std::uint64_t batch)
        : cpu_(&cpu),
          params_(std::move(params)),
          setup_{.tuning = {.batch = batch},
                 .memory_bytes = batch * params_->memory_bytes(),
                 .max_inputs = batch} {
      ++cpu.hashers_;
      cpu.most_bytes_held =
          std::max<std::uint64_t>(cpu.most_bytes_held, cpu.bytes_held_ += setup_.memory_bytes);
    }
    ScriptedHasher(const ScriptedHasher&) = delete;
    ScriptedHasher& operator=(const ScriptedHasher&) = delete;
    ~ScriptedHasher() override {
      --cpu_->hashers_;
      cpu_->bytes_held_ -= setup_.memory_bytes;
    }

    [[nodiscard]] const Setup& setup() const override { return setup_; }
    void load(std::span<const Input> inputs) override { inputs_ = inputs; }
    double run() override {
      const double taken = cpu_->seconds(*params_);
      *cpu_->now_ += taken / real(cpu_->hashers_);
      return taken;
    }
    Bytes outputs() override {
      Bytes all;
      for (const Input& input : inputs_) {
        Bytes hash = input.salt;
        hash.resize(params_->output_bytes(), cpu_->is_wrong ? 1 : 0);
        append(all, hash);
      }
      return all;
    }

   private:
    ScriptedCpu* cpu_;
    ParamsPtr params_;
    Setup setup_;
    std::span<const Input> inputs_;
  };

  std::atomic<double>* now_;
  DeviceInfo info_;
  std::uint64_t hashers_ = 0;
  std::uint64_t bytes_held_ = 0;
};

}  // namespace gpubench::advice
