#include "measure/sweep/device.hpp"

#include <fmt/core.h>

#include "core/foreign.hpp"
#include "cuda/backend.hpp"
#include "measure/ceiling/ceiling.hpp"
#include "measure/records/modelled.hpp"

namespace gpubench::sweep {

Checker& Checkers::for_device(const DeviceInfo& device, const Scheme& scheme) {
  const std::scoped_lock lock(mutex_);
  const DevicePtr trusted = Machine::checker_for(device, scheme);
  return by_id_.try_emplace(trusted->info().id, trusted).first->second;
}

SweepDevice::SweepDevice(ChosenDevice chosen, Options options, Environment environment)
    : chosen_(std::move(chosen)), options_(std::move(options)) {
  if (!chosen_.device) return;
  if (!has_kernel(*chosen_.device, options_.kernel)) options_.kernel.clear();
  std::erase_if(options_.skipped_kernels,
                [&](const std::string& kernel) { return !has_kernel(*chosen_.device, kernel); });
  if (can_defend(chosen_.info)) options_.group = 0;
  environment.progress = [this](const std::string& step) { progress_(step); };
  measurer_.emplace(options_, std::move(environment));
  if (!chosen_.info.pci_address.empty()) {
    meter_ = cuda::open_power_meter(chosen_.info.pci_address);
  }
}

std::string SweepDevice::name() const {
  return fmt::format("{} as {}", chosen_.info.id, name_of(chosen_.role));
}

Record SweepDevice::wanted(const ParamsPtr& params) const {
  if (chosen_.card) {
    if (modelled_.params != params) modelled_ = model_record(*chosen_.card, params, options_);
    return modelled_;
  }
  Record record = measurer_->blank(chosen_.info, params, chosen_.role);
  record.provenance = provenance_;
  return record;
}

Record SweepDevice::measure(const ParamsPtr& params, Checkers& checkers,
                            const std::function<void(const std::string&)>& progress) {
  if (chosen_.card) return wanted(params);
  progress_ = progress;
  Checker& checker = checkers.for_device(chosen_.info, params->scheme());
  Record record = chosen_.role == Role::defender
                      ? measurer_->defender(*chosen_.device, params, checker)
                      : measurer_->attacker(*chosen_.device, params, checker, meter_.get());
  complete(record);
  return record;
}

}  // namespace gpubench::sweep
