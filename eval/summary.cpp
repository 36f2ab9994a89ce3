#include "eval/summary.hpp"

#include <fmt/core.h>

#include "core/units.hpp"
#include "eval/comparison.hpp"

namespace gpubench::eval {
namespace {

constexpr const char* absent = "-";

// The parameters that are not at a stated default. The memory stands for mcost.
std::string departures(const Params& params) {
  std::vector<std::string> words;
  for (const Field& field : params.fields()) {
    for (const Setting& setting : find_scheme(params.scheme()).settings) {
      if (setting.key != field.key || setting.key == "mcost") continue;
      if (setting.fallback != field.text()) words.push_back(field.key + "=" + field.text());
    }
  }
  return words.empty() ? absent : join(words, " ");
}

Row attack_cells(const Comparison& comparison, const Record& record) {
  if (!record.figures) {
    return {short_id(record.device.id), std::string(name_of(record.status)), absent, absent};
  }
  const double rate = record.figures->rate.median;
  const char* bound = record.source == Source::modelled ? "≤" : "≥";
  const std::optional<Advantage> advantage = comparison.advantage(rate);
  return {short_id(record.device.id),
          fmt::format("{} {}", name_of(record.source),
                      record.device.kind == DeviceKind::gpu ? "GPU" : "CPU"),
          format_number(rate),
          advantage ? fmt::format("{} {}×", bound, format_number(advantage->ratio)) : absent};
}

}  // namespace

void Summary::add(std::span<const Record> records) {
  for (const Comparison& comparison : compare(records)) {
    const Params& params = *comparison.params;
    schemes_.insert(params.scheme());
    const std::optional<Result> defender = comparison.defender();
    const std::optional<Series> latency = defender ? defender->figures->latency : std::nullopt;
    const Row point{params.scheme(), format_size(params.memory_bytes()), departures(params),
                    latency ? format_seconds(latency->median) : absent};

    std::vector<Row> attacks;
    for (const Record* record : comparison.records) {
      if (record->role == Role::attacker) attacks.push_back(attack_cells(comparison, *record));
    }
    if (attacks.empty()) attacks.emplace_back(4, absent);
    for (const Row& attack : attacks) {
      Row& row = rows_.emplace_back(point);
      row.insert(row.end(), attack.begin(), attack.end());
    }
  }
}

std::string Summary::format() const {
  if (schemes_.size() < 2) return "";
  return "\n== Side by side ==\n\n" + lay_out(rows_, "lrlrllrr");
}

}  // namespace gpubench::eval
