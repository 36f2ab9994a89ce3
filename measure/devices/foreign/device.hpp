#pragma once

#include <list>
#include <string>

#include "core/device.hpp"
#include "measure/devices/foreign/worker.hpp"

namespace gpubench::foreign {

using Workers = std::list<Worker>;

// How to put one parameter set to someone else's code, and read its answer.
class Caller {
 public:
  virtual ~Caller() = default;

  // As channel.hpp describes them.
  [[nodiscard]] virtual Message job(const Input& input) const = 0;
  [[nodiscard]] virtual Bytes hash_in(const std::string& output) const = 0;
};

// What the devices for someone else's code share: a worker process for each hash in flight, and a
// kernel named as the api.
class ForeignDevice : public Device {
 public:
  // `code` is as channel.hpp describes it, and `driver` tells it from a rebuilt one.
  ForeignDevice(const std::string& api, const std::string& what, Message code, std::string driver);

  [[nodiscard]] const DeviceInfo& info() const override { return info_; }
  [[nodiscard]] std::vector<std::string> kernel_names(const Scheme& scheme) const override;
  [[nodiscard]] std::vector<Tuning> candidates(const Params& params) override;
  [[nodiscard]] std::unique_ptr<Hasher> prepare(const ParamsPtr& params,
                                                const Request& request) override;

 private:
  // Throws Infeasible if the code cannot be told these parameters.
  [[nodiscard]] virtual std::unique_ptr<Caller> caller_for(const ParamsPtr& params) const = 0;

  DeviceInfo info_;
  Message code_;
  // They outlast their hashers, so that a virtual machine starts and warms up only once.
  Workers idle_;
};

}  // namespace gpubench::foreign
