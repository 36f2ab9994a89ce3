#pragma once

#include <string>

#include "core/device.hpp"
#include "devices/foreign/channel.hpp"

namespace gpubench::foreign {

// How to put one parameter set to someone else's code, and read its answer.
class Caller {
 public:
  virtual ~Caller() = default;

  // As channel.hpp describes them.
  [[nodiscard]] virtual Message code() const = 0;
  [[nodiscard]] virtual Message job(const Input& input) const = 0;
  [[nodiscard]] virtual Bytes hash_in(const std::string& output) const = 0;
};

// What phs: and cmd: share: a worker process for each hash in flight, and a kernel named as the
// api.
class ForeignDevice : public Device {
 public:
  // `files` are those that may hold the code.
  ForeignDevice(const std::string& api, const std::string& what,
                const std::vector<std::string>& files);

  [[nodiscard]] const DeviceInfo& info() const override { return info_; }
  [[nodiscard]] std::vector<std::string> kernel_names(const Scheme& scheme) const override;
  [[nodiscard]] std::vector<Tuning> candidates(const Params& params) override;
  [[nodiscard]] std::unique_ptr<Hasher> prepare(const ParamsPtr& params,
                                                const Request& request) override;

 private:
  // Throws Infeasible if the code cannot be told these parameters.
  [[nodiscard]] virtual std::unique_ptr<Caller> caller_for(const Params& params) const = 0;

  DeviceInfo info_;
};

}  // namespace gpubench::foreign
