#include "measure/records/ceilings.hpp"

#include <fmt/core.h>

#include "core/text.hpp"
#include "core/units.hpp"
#include "measure/ceiling/ceiling.hpp"
#include "measure/records/modelled.hpp"

namespace gpubench {
namespace {

// For a rate with no ceiling of its own. A card of --cards is known only by its model's record.
std::optional<double> ceiling_for(const ParameterSet& set, const Record& record) {
  if (record.device.kind != DeviceKind::gpu) return {};
  std::optional<double> ceiling = todays_ceiling(record);
  for (const Entry& other : set.entries) {
    const Record& model = *other.record;
    if (other.ok() && model.source == Source::modelled && model.options.memory_cap == unlimited &&
        is_same_model(model.device.name, record.device.name)) {
      ceiling = std::max(ceiling.value_or(0), other.rate());
    }
  }
  return ceiling;
}

}  // namespace

void check_ceilings(Join& join) {
  std::size_t raised = 0;
  double greatest_rise = 0;
  for (ParameterSet& set : join.sets) {
    for (Entry& entry : set.entries) {
      if (!entry.ok()) continue;
      const std::optional<Ceiling>& recorded = entry.record->figures->ceiling;
      if (!recorded) {
        const std::optional<double> ceiling = ceiling_for(set, *entry.record);
        if (ceiling && entry.rate() > *ceiling) entry.passed_ceiling = ceiling;
        continue;
      }
      entry.raised_ceiling = raised_ceiling(*entry.record);
      if (!entry.raised_ceiling) continue;
      ++raised;
      greatest_rise = std::max(greatest_rise, *entry.raised_ceiling / recorded->hashes_per_second);
    }
  }
  if (raised == 0) return;
  join.notes.push_back(fmt::format(
      "For {} of another build, today's ceiling is higher, by up to {}%. This report keeps the "
      "recorded figures; run --from FILE --device model:CARD -o FILE models them again.",
      counted(raised, "record"), format_number(100 * (greatest_rise - 1))));
}

}  // namespace gpubench
