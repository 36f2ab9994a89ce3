#include "commands/report/naming.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "commands/report/tables.hpp"
#include "core/error.hpp"
#include "core/units.hpp"

namespace gpubench::report {

bool is_default(const Params& params, const Field& field) {
  const Scheme& scheme = params.scheme();
  const auto setting = std::ranges::find(scheme.settings, field.key, &Setting::key);
  if (!setting->fallback.empty()) return setting->fallback == field.text();
  // Its default follows from the other parameters.
  Settings others = params.settings();
  others.erase(field.key);
  try {
    return scheme.parse(others)->describe() == params.describe();
  } catch (const UsageError&) {
    return false;
  }
}

std::string grid_key(const Params& params) {
  std::string key = params.scheme().name;
  for (const Field& field : params.family_fields()) {
    if (field.key != "tcost") key += fmt::format(" {}={}", field.key, field.text());
  }
  return key;
}

std::string family_label(const Params& params, std::string_view left_out) {
  std::string label = params.scheme().name;
  for (const Field& field : params.family_fields()) {
    if (field.key == left_out || is_default(params, field)) continue;
    label += fmt::format(" {}={}", field.key, field.text());
  }
  return label;
}

std::string set_label(const Params& params) {
  return fmt::format("{} at {}", family_label(params), params.swept_text());
}

std::string row_label(const Params& params) {
  return family_label(params) + (params.costly_bytes() ? "" : " " + params.swept_text());
}

std::string memory_cell(const Params& params) {
  return params.costly_bytes() ? format_size(params.memory_bytes()) : absent;
}

Origin origin_of(const Record& record) {
  if (record.source == Source::measured) return Origin::measured;
  return record.source == Source::modelled ? Origin::modelled : Origin::imported;
}

std::string_view kind_of(const DeviceInfo& device) {
  return device.kind == DeviceKind::gpu ? "GPU" : "CPU";
}

std::string source_label(const Record& record) {
  return fmt::format("{} {}", name_of(record.source), kind_of(record.device));
}

std::optional<std::string> kept_part(const Ceiling& ceiling) {
  if (ceiling.keep > 1) return fmt::format("1/{}", ceiling.keep);
  if (ceiling.kept_share < 1) return format_number(100 * ceiling.kept_share) + "%";
  return {};
}

std::optional<std::string> host_memory_gain(const Ceiling& ceiling) {
  if (ceiling.with_host_memory <= 1.05 * ceiling.hashes_per_second) return {};
  return fmt::format("{:.0f}%", 100 * (ceiling.with_host_memory / ceiling.hashes_per_second - 1));
}

std::optional<std::string> host_memory_caveat(const Ceiling& ceiling) {
  const auto gain = host_memory_gain(ceiling);
  if (!gain) return {};
  return "leaves out host memory over PCIe, which could add " + *gain;
}

}  // namespace gpubench::report
