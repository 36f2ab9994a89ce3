#include "tools/sweep/station.hpp"

#include <fmt/core.h>

#include "cuda/backend.hpp"
#include "eval/ceiling.hpp"
#include "eval/foreign.hpp"

namespace gpubench::sweep {

eval::Checker& Checkers::for_device(const DeviceInfo& device) {
  const std::scoped_lock lock(mutex_);
  const DevicePtr trusted = Machine::checker_for(device);
  return by_id_.try_emplace(trusted->info().id, trusted).first->second;
}

Station::Station(Entrant entrant, eval::Options options, eval::Surroundings surroundings)
    : entrant_(std::move(entrant)), options_(std::move(options)) {
  if (!entrant_.device) return;
  if (!has_kernel(*entrant_.device, options_.kernel)) options_.kernel.clear();
  std::erase_if(options_.skipped_kernels,
                [&](const std::string& kernel) { return !has_kernel(*entrant_.device, kernel); });
  if (entrant_.info.api == "native" || eval::is_foreign(entrant_.info)) options_.group = 0;
  surroundings.progress = [this](const std::string& step) { progress_(step); };
  measurer_.emplace(options_, std::move(surroundings));
  if (!entrant_.info.pci_address.empty()) {
    meter_ = cuda::open_power_meter(entrant_.info.pci_address);
  }
}

std::string Station::name() const {
  return fmt::format("{} as {}", entrant_.info.id, eval::name_of(entrant_.role));
}

eval::Record Station::wanted(const ParamsPtr& params) const {
  if (entrant_.card) {
    if (modelled_.params != params)
      modelled_ = eval::model_record(*entrant_.card, params, options_);
    return modelled_;
  }
  eval::Record record = measurer_->blank(entrant_.info, params, entrant_.role);
  record.provenance = provenance_;
  return record;
}

eval::Record Station::measure(const ParamsPtr& params, Checkers& checkers,
                              const std::function<void(const std::string&)>& progress) {
  if (entrant_.card) return wanted(params);
  progress_ = progress;
  eval::Checker& checker = checkers.for_device(entrant_.info);
  eval::Record record = entrant_.role == eval::Role::defender
                            ? measurer_->defender(*entrant_.device, params, checker)
                            : measurer_->attacker(*entrant_.device, params, checker, meter_.get());
  complete(record);
  return record;
}

}  // namespace gpubench::sweep
