#include "commands/advice/attacker.hpp"

#include "core/error.hpp"
#include "measure/ceiling/ceiling.hpp"
#include "measure/records/modelled.hpp"
#include "schemes/list.hpp"

namespace gpubench::advice {

Attacker::Attacker(const Card& card, Catalogue catalogue)
    : info_(model_info(card)), catalogue_(std::move(catalogue)), card_(card) {}

Attacker::Attacker(DevicePtr device, DevicePtr trusted, Catalogue catalogue,
                   std::shared_ptr<PowerMeter> meter)
    : info_(device->info()),
      catalogue_(std::move(catalogue)),
      device_(std::move(device)),
      trusted_(std::move(trusted)),
      meter_(std::move(meter)) {
  if (info_.kind == DeviceKind::gpu) probes_ = device_->probe();
  std::ignore = ceiling(*schemes().front().parse({{"memory", "1MiB"}}));
}

const Ceiling& Attacker::ceiling(const Params& params) {
  const std::string key = params.describe();
  if (const auto known = ceilings_.find(key); known != ceilings_.end()) return known->second;
  const auto ceiling = ceiling_of(info_, catalogue_, params, probes_, unlimited);
  if (!ceiling) {
    throw UsageError(keyed("against"), info_.id,
                     "it has no ceiling to rank by; give a GPU, or a card such as model:h100");
  }
  return ceilings_[key] = *ceiling;
}

Record Attacker::modelled(const ParamsPtr& params, const Options& options) {
  if (card_) return model_record(*card_, params, options);
  const Ceiling& bound = ceiling(*params);
  return {.params = params,
          .device = info_,
          .source = Source::modelled,
          .figures = Figures{.rate = {.median = bound.hashes_per_second},
                             .tuning = {.batch = bound.in_flight},
                             .ceiling = bound},
          .options = options,
          .provenance = here_and_now()};
}

std::optional<Record> Attacker::measured(const ParamsPtr& params, const Options& options,
                                         const Environment& environment) {
  if (!device_) return {};
  Checker checker(trusted_, environment.clock);
  return Measurer(options, environment).attacker(*device_, params, checker, meter_.get());
}

}  // namespace gpubench::advice
