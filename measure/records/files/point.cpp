#include "measure/records/files/point.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/text.hpp"
#include "core/units.hpp"
#include "formats/input/text.hpp"
#include "measure/records/files/unread.hpp"
#include "schemes/list.hpp"

namespace gpubench {
namespace {

// A cell such as "argon2id m=19456, t=2" or "memory=64 MiB tcost=3".
void spread_parameters(TableRow& row) {
  const std::string text =
      replaced(replaced(replaced(row.text("parameters"), ", ", " "), ";", " "), "=", " = ");
  std::vector<std::string> words;
  for (const std::string& word : split(text, ' ')) {
    // "m=8,t=2" has no blank before a name.
    const std::size_t comma = word.rfind(',');
    if (comma != std::string::npos &&
        word.find_first_not_of("0123456789", comma + 1) == comma + 1) {
      words.insert(words.end(), {word.substr(0, comma), word.substr(comma + 1)});
    } else if (!word.empty()) {
      words.push_back(word);
    }
  }
  const auto is_name = [&](std::size_t at) {
    return at + 1 < words.size() && words[at + 1] == "=";
  };
  for (std::size_t at = 0; at < words.size();) {
    Column column = column_for(is_name(at) ? words[at] : "scheme");
    const bool bare = !is_name(at);
    if (!bare) at += 2;
    std::string value;
    for (; at < words.size() && !is_name(at); ++at) value += words[at] + ' ';
    const bool is_scheme =
        std::ranges::count(schemes(), lower_case(trimmed(value)), &Scheme::name) != 0;
    if (bare ? !is_scheme : value.empty() || !is_parameter(column.key)) {
      throw UsageError(keyed("parameters"), row.text("parameters"),
                       "must be the scheme's own, written as in \"mcost=8 tcost=2\"");
    }
    if (row.cells().contains(column.key)) column.heading = "parameters";
    row.add(column, trimmed(value));
  }
}

Settings settings_of(const TableRow& row, const Scheme& scheme) {
  Settings settings;
  for (const auto& [key, cell] : row.cells()) {
    if (!is_parameter(key) || key == "scheme" || key == "parameters" || key == "memory") continue;
    const std::string value = row.setting(key);
    const auto [entry, added] = settings.try_emplace(key_in(scheme, key), value);
    if (added || entry->second == value) continue;
    throw UsageError(fmt::format("{} is given twice, as {} and as {}; keep one", entry->first,
                                 in_quotes(entry->second), in_quotes(value)));
  }
  return settings;
}

void require_costs(const TableRow& row, const Scheme& scheme, const Settings& settings) {
  Settings given = scheme.with_own_keys(settings);
  if (row.has("memory")) given["memory"] = row.text("memory");
  scheme.require_costs(given);
  const std::string& time = scheme.time.key;
  if (!given.contains(time) && std::ranges::any_of(row.blank_keys, [&](const std::string& key) {
        return key_in(scheme, key) == time;
      }))
    throw UsageError(fmt::format("{} is blank, and check assumes no cost", keyed(time)));
}

ParamsPtr params_of(TableRow& row, const Scheme& scheme, Purpose purpose) {
  Settings settings = settings_of(row, scheme);
  refuse_unread_settings(row, scheme, settings);
  const bool has_mcost = settings.contains("mcost");
  if (purpose == Purpose::gate) require_costs(row, scheme, settings);
  if (!row.has("memory")) {
    if (!has_mcost && scheme.has("mcost"))
      throw UsageError("mcost or memory is needed, as in a memory of 64 MiB");
    return scheme.parse(settings);
  }

  const auto bytes = static_cast<std::uint64_t>(row.amount("memory"));
  Settings by_memory = settings;
  by_memory.erase("mcost");
  by_memory["memory"] = fmt::format("{}B", bytes);
  ParamsPtr params = scheme.parse(has_mcost ? settings : by_memory);
  const std::uint64_t taken = params->memory_bytes();
  if (taken == bytes) return params;
  if (!has_mcost) {
    row.remarks.push_back(
        fmt::format("memory {} is rounded down to {} ({} bytes), the nearest that {} takes",
                    in_quotes(row.text("memory")), format_size(taken), taken, scheme.name));
    return params;
  }
  // Beside mcost, a size may be the one that was asked for, or be rounded for people to read.
  if (std::abs(real(taken) / real(bytes) - 1) < 0.01 ||
      (taken < bytes && scheme.parse(by_memory)->memory_bytes() == taken)) {
    return params;
  }
  throw UsageError(fmt::format("{} {} takes {}, but the memory is {}; give only one of them",
                               keyed("mcost"), settings["mcost"], format_size(taken),
                               format_size(bytes)));
}

std::string heading_of(const TableRow& row, const Scheme& scheme, std::string_view key) {
  for (const auto& entry : row.cells()) {
    if (key_in(scheme, entry.first) == key) return row.heading(entry.first);
  }
  return std::string(key);
}

}  // namespace

const Scheme& PointReader::scheme_of(const TableRow& row) {
  const std::string& usual = schemes().front().name;
  if (!row.has("scheme") && purpose_ == Purpose::gate)
    throw UsageError("this names no scheme under \"scheme\", and holds no stored string");
  if (!row.has("scheme") && in_table_ && last_scheme_ != usual) {
    throw UsageError(fmt::format("the scheme is empty, which could mean {} or {} again; name it",
                                 usual, last_scheme_));
  }
  const Scheme& scheme = find_scheme(row.has("scheme") ? row.text("scheme") : usual);
  last_scheme_ = scheme.name;
  return scheme;
}

ParamsPtr PointReader::read(TableRow& row) {
  const Scheme* scheme = &schemes().front();
  try {
    spread_parameters(row);
    settle_scheme(row);
    if (purpose_ != Purpose::gate) refuse_other_scheme(row);
    settle_units(row);
    scheme = &scheme_of(row);
    return params_of(row, *scheme, purpose_);
  } catch (const UsageError& error) {
    throw UsageError(
        error.message([&](std::string_view key) { return heading_of(row, *scheme, key); }));
  }
}

}  // namespace gpubench
