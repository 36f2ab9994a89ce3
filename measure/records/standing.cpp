#include "measure/records/standing.hpp"

#include <fmt/core.h>

#include <cmath>
#include <ctime>
#include <map>
#include <set>

namespace gpubench {

double instant_of(const Provenance& provenance) {
  std::tm parts{};
  const char* rest = strptime(provenance.date.c_str(), "%Y-%m-%d", &parts);
  if (rest == nullptr) return -HUGE_VAL;
  double seconds = 0;
  if (const char* time = *rest == '\0' ? nullptr : strptime(rest + 1, "%H:%M", &parts)) {
    char* end = nullptr;
    if (*time == ':') seconds = std::strtod(time + 1, &end);
    strptime(end != nullptr ? end : time, "%z", &parts);
  }
  seconds -= static_cast<double>(parts.tm_gmtoff);
  return static_cast<double>(timegm(&parts)) + seconds;
}

std::string measurement_key(const Record& record, Hosts hosts) {
  return record.params->describe() + '\n' + participant_key(record, hosts);
}

std::vector<const Record*> standing_records(std::vector<const Record*> records, Hosts hosts,
                                            Supersedes* rule) {
  std::map<std::string, std::vector<const Record*>> repeats;
  for (const Record* record : records) repeats[measurement_key(*record, hosts)].push_back(record);
  std::set<const Record*> standing;
  for (const auto& [key, all] : repeats) standing.insert(standing_of(all, rule));
  std::erase_if(records, [&](const Record* record) { return !standing.contains(record); });
  sort_by_date(records);
  return records;
}

std::string subject_key(const TradeoffRecord& record) {
  return fmt::format("{}\n{}\n{}\n{}", record.graph, record.params ? record.params->describe() : "",
                     record.graph.empty() ? 0 : record.nodes, record.options.strategy);
}

std::vector<const TradeoffRecord*> standing_tradeoffs(std::span<const TradeoffRecord> records) {
  std::map<std::tuple<std::string, double, bool>, std::vector<const TradeoffRecord*>> repeats;
  for (const TradeoffRecord& record : records)
    repeats[{subject_key(record), -record.keep, record.source == Source::measured}].push_back(
        &record);
  std::vector<const TradeoffRecord*> all;
  for (const auto& [key, records_of_one] : repeats) all.push_back(standing_of(records_of_one));
  return all;
}

}  // namespace gpubench
