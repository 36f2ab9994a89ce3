#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <functional>

#include "core/device.hpp"
#include "core/error.hpp"
#include "core/power.hpp"
#include "schemes/list.hpp"

namespace gpubench {

inline ParamsPtr lyra2(Settings settings = {}) {
  settings.emplace("mcost", "64");
  return find_scheme("lyra2").parse(settings);
}

// The message of the UsageError that `work` throws.
inline std::string complaint_of(const std::function<void()>& work) {
  try {
    work();
  } catch (const UsageError& error) {
    return error.what();
  }
  return "no complaint";
}

struct ScratchFolder {
  std::string path = testing::TempDir() + "measure-XXXXXX";

  ScratchFolder() {
    if (mkdtemp(path.data()) == nullptr) throw std::runtime_error("cannot make " + path);
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() { std::filesystem::remove_all(path); }

  [[nodiscard]] std::string write(const std::string& name, const std::string& text) const {
    std::ofstream(path + "/" + name, std::ios::binary) << text;
    return path + "/" + name;
  }
};

struct FakeMeter final : PowerMeter {
  std::optional<PowerReading> reading;
  std::optional<PowerReading> read() override { return reading; }
};

// A device whose speed and faults are scripted. It hashes with FNV-1a and moves a shared clock.
class FakeDevice final : public Device {
 public:
  explicit FakeDevice(double& clock) : now(&clock) {}

  double* now;
  DeviceInfo description{.id = "fake", .name = "Fake", .kind = DeviceKind::gpu, .api = "cuda"};
  std::vector<Tuning> offered{{.kernel = "plain"}};
  std::uint64_t preferred_batch = 64;
  std::uint64_t free_bytes = 1024 * GiB;
  std::vector<std::uint64_t> boundaries{};
  bool reuses_slots = false;
  double compile_seconds = 0;
  std::uint64_t places = 0;
  double traffic_bytes = 0;
  std::function<void(const Request&)> on_prepare = [](const Request&) {};
  // Of one round of hashes in flight.
  std::function<double(const Request&)> seconds = [](const Request&) { return 0.03125; };
  double estimate_bias = 1;
  std::function<void(const Request&)> on_launch = [](const Request&) {};
  std::function<void(Bytes&)> tamper = [](Bytes&) {};
  std::function<std::optional<Probes>()> probes = [] { return std::optional<Probes>(); };

  std::vector<Request> requests;  // each with the batch that it got
  std::vector<Input> last_inputs;
  int alive = 0;
  int most_alive = 0;
  int runs = 0;

  [[nodiscard]] const DeviceInfo& info() const override { return description; }
  [[nodiscard]] std::vector<std::string> kernel_names(const Scheme&) const override {
    std::vector<std::string> names;
    for (const Tuning& tuning : offered) names.push_back(tuning.kernel);
    return names;
  }
  std::vector<Tuning> candidates(const Params&) override { return offered; }
  std::optional<Probes> probe() override { return probes(); }

  std::unique_ptr<Hasher> prepare(const ParamsPtr& params, const Request& request) override {
    Request granted = request;
    granted.tuning.batch =
        fit_batch(request, preferred_batch, params->memory_bytes(), free_bytes, description.id);
    requests.push_back(granted);
    *now += compile_seconds;
    on_prepare(granted);
    return std::make_unique<FakeHasher>(*this, *params, granted);
  }

 private:
  class FakeHasher final : public Hasher {
   public:
    FakeHasher(FakeDevice& device, const Params& params, const Request& request)
        : device_(&device),
          request_(request),
          length_(params.output_bytes()),
          setup_{.tuning = request.tuning,
                 .memory_bytes = request.tuning.batch * params.memory_bytes(),
                 .max_inputs = device.reuses_slots ? unlimited : request.tuning.batch,
                 .hashes_per_input = request.tuning.kernel == "staggered" ? 2U : 1U,
                 .resident = std::min(request.tuning.batch, device.places),
                 .traffic_bytes = device.traffic_bytes,
                 .boundary_slots = device.boundaries,
                 .compile_seconds = device.compile_seconds} {
      device.most_alive = std::max(device.most_alive, ++device.alive);
    }
    ~FakeHasher() override { --device_->alive; }

    [[nodiscard]] const Setup& setup() const override { return setup_; }
    void load(std::span<const Input> inputs) override {
      EXPECT_LE(inputs.size(), setup_.max_inputs);
      device_->last_inputs.assign(inputs.begin(), inputs.end());
    }
    double run() override {
      const double taken = launch();
      *device_->now += taken;
      ++device_->runs;
      return taken;
    }
    double estimate(double budget) override {
      const double taken = launch();
      *device_->now += std::min(taken, budget);
      return taken * device_->estimate_bias;
    }
    Bytes outputs() override {
      Bytes all;
      for (const Input& input : device_->last_inputs) {
        std::uint64_t state = 0xcbf29ce484222325;
        const auto absorb = [&](std::uint64_t byte) { state = (state ^ byte) * 0x100000001b3; };
        std::ranges::for_each(input.password, absorb);
        std::ranges::for_each(input.salt, absorb);
        for (std::uint64_t i = 0; i < length_; ++i) {
          absorb(i);
          all.push_back(static_cast<std::uint8_t>(state >> 56U));
        }
      }
      device_->tamper(all);
      return all;
    }

   private:
    double launch() {
      device_->on_launch(request_);
      return device_->seconds(request_) *
             real(divide_up(device_->last_inputs.size(), setup_.tuning.batch));
    }

    FakeDevice* device_;
    Request request_;
    std::uint64_t length_;
    Setup setup_;
  };
};

}  // namespace gpubench
