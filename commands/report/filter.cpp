#include "commands/report/filter.hpp"

#include <fmt/core.h>

#include <set>

#include "commands/report/naming.hpp"
#include "core/text.hpp"
#include "core/units.hpp"

namespace gpubench::report {
namespace {

// Nothing if its scheme has no such parameter.
std::optional<std::string> value_in(const Params& params, const std::string& key) {
  if (key == "scheme") return params.scheme().name;
  if (!params.scheme().has(key)) return {};
  if (key == "memory") return format_size(params.memory_bytes());
  const Settings settings = params.settings();
  const auto value = settings.find(params.scheme().setting(key)->key);
  return value != settings.end() ? std::optional(value->second) : std::nullopt;
}

bool has_value(const Params& params, const std::string& key, const std::string& wanted) {
  if (key != "memory") return value_in(params, key) == lower_case(wanted);
  return params.costly_bytes() &&
         is_same_size(params.memory_bytes(), parse_size(keyed("only"), wanted));
}

bool is_device(const Record& record, const std::string& wanted) {
  return record.device.id == wanted || lower_case(record.device.name) == lower_case(wanted) ||
         (record.device.api == "model" && record.device.id == "model:" + lower_case(wanted));
}

[[noreturn]] void refuse_value(const std::string& key, const std::string& value,
                               const std::set<std::string>& present) {
  throw UsageError(
      keyed("only"), key + "=" + value,
      present.empty()
          ? "give scheme, device, memory or a parameter that the records have"
          : "no record has that; there are " + listed({present.begin(), present.end()}, 20));
}

void keep_devices(const std::vector<std::string>& wanted, std::vector<Record>& records) {
  std::set<Role> roles;
  for (const std::string& device : wanted) {
    std::set<std::string> present;
    bool is_there = false;
    for (const Record& record : records) {
      present.insert(short_id(record.device.id));
      if (!is_device(record, device)) continue;
      roles.insert(record.role);
      is_there = true;
    }
    if (!is_there) refuse_value("device", device, present);
  }
  std::erase_if(records, [&](const Record& record) {
    return roles.contains(record.role) &&
           std::ranges::none_of(
               wanted, [&](const std::string& device) { return is_device(record, device); });
  });
}

void keep_values(const std::string& key, const std::vector<std::string>& wanted, Results& results) {
  std::set<std::string> present;
  std::set<std::string> met;
  const auto is_unwanted = [&](const auto& record) {
    const std::optional<std::string> own =
        record.params ? value_in(*record.params, key) : std::nullopt;
    if (!own) return key == "scheme";
    present.insert(*own);
    bool is_wanted = false;
    for (const std::string& value : wanted) {
      if (!has_value(*record.params, key, value)) continue;
      met.insert(value);
      is_wanted = true;
    }
    return !is_wanted;
  };
  std::erase_if(results.records, is_unwanted);
  std::erase_if(results.tradeoffs, is_unwanted);
  std::erase_if(results.leaks, is_unwanted);
  for (const std::string& value : wanted) {
    if (!met.contains(value)) refuse_value(key, value, present);
  }
}

}  // namespace

void add_to_filter(Filter& filter, const std::string& text) {
  std::string key;
  for (const std::string& item : split(text, ',')) {
    const std::size_t sign = item.find('=');
    if (sign != std::string::npos)
      key = replaced(lower_case(trimmed(item.substr(0, sign))), "-", "_");
    const std::string value(trimmed(std::string_view(item).substr(sign + 1)));
    if (key.empty() || value.empty())
      throw UsageError(keyed("only"), text, "must be KEY=VALUE, such as tcost=1,2,device=cpu");
    filter[key].push_back(value);
  }
}

void keep_only(const Filter& filter, Results& results) {
  for (const auto& [key, values] : filter) {
    if (key == "device") {
      keep_devices(values, results.records);
    } else {
      keep_values(key, values, results);
    }
  }
}

}  // namespace gpubench::report
