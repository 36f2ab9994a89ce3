#include "measure/records/files/columns.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "core/text.hpp"
#include "formats/input/text.hpp"
#include "schemes/list.hpp"

namespace gpubench {
namespace {

constexpr std::size_t longest_heading = 100;

using KeysByName = std::map<std::string, std::string, std::less<>>;

KeysByName by_name(const KeysByName& names_by_key) {
  KeysByName keys;
  for (const auto& [key, names] : names_by_key) {
    keys[squashed(key)] = key;
    for (const std::string& name : split(names, ' ')) keys[name] = key;
  }
  keys.erase("");
  return keys;
}

const KeysByName& parameter_names() {
  static const KeysByName all = [] {
    KeysByName names{{"scheme", "algorithm algo"},
                     {"memory", ""},
                     {"parameters", "params"},
                     {"mcost", "m memorycost"},
                     {"tcost", "t timecost iterations passes opslimit"},
                     {"threads", "p parallelism parallelization lanes"},
                     {"blocks", "blocksize"},
                     {"columns", "c cols"},
                     {"rounds", "rho"},
                     {"outlen", "klen outputlength hashlength hashlen keylength keylen dklen"}};
    for (const Scheme& scheme : schemes()) {
      for (const Setting& setting : scheme.settings) {
        names.try_emplace(setting.key);
        // What these stand for depends on the scheme.
        for (const std::string& alias : setting.aliases) names.try_emplace(alias);
      }
    }
    return by_name(names);
  }();
  return all;
}

// Without such marks as the arrow in "Rate ↑".
std::string name_in(std::string_view heading) {
  std::string name = squashed(heading);
  std::erase_if(name, [](unsigned char byte) { return byte >= 0x80; });
  return name;
}

// The unit after the quantity's name, or 0 after the name alone.
std::optional<double> unit_after_name(const Quantity& quantity, std::string_view heading) {
  const std::string name = name_in(heading);
  const std::vector<std::string> words = words_of(heading);
  for (const std::string& stem : split(quantity.names, ' ')) {
    if (!name.starts_with(stem)) continue;
    std::string_view rest = std::string_view(name).substr(stem.size());
    if (rest.empty() && !stem.empty()) return 0;
    if (rest.starts_with("in")) rest.remove_prefix(2);
    // A single letter must be a word: "timed" is no time in days, and "MB" no m in bytes.
    const auto is_glued = [&](std::string_view part) {
      return part.size() == 1 && std::ranges::count(words, part) == 0;
    };
    if (is_glued(stem) || is_glued(rest)) continue;
    const auto unit = stem.empty() ? parse_unit(quantity.dimension, rest) : quantity.unit(rest);
    if (unit) return unit;
  }
  return {};
}

// Letters added, dropped, changed or swapped with their neighbours.
bool within_slips(std::string_view a, std::string_view b, int slips) {
  while (!a.empty() && !b.empty() && a.front() == b.front()) {
    a.remove_prefix(1);
    b.remove_prefix(1);
  }
  if (a.empty() || b.empty()) return std::ssize(a) + std::ssize(b) <= slips;
  if (slips-- == 0) return false;
  const bool swapped = a.size() > 1 && b.size() > 1 && a[0] == b[1] && a[1] == b[0];
  return within_slips(a.substr(1), b, slips) || within_slips(a, b.substr(1), slips) ||
         within_slips(a.substr(1), b.substr(1), slips) ||
         (swapped && within_slips(a.substr(2), b.substr(2), slips));
}

// Short names are near to many words, as "cost" is to "host" and "timecost" to "timeout".
int slips_allowed(const std::string& known, const std::string& key, std::string_view name) {
  const bool is_key = known == squashed(key);
  if (known.size() < (is_key ? 5 : 8)) return 0;
  return known.size() >= (is_key ? 6 : 10) && name.starts_with(known.front()) ? 2 : 1;
}

}  // namespace

std::optional<double> Quantity::unit(std::string_view text) const {
  const std::optional<double> whole = parse_unit(dimension, text);
  if (whole || dimension != Dimension::rate || squashed(text).empty()) return whole;
  return parse_unit(dimension, std::string(text) + "/s");
}

const std::vector<Quantity>& quantities() {
  // A rate needs no name, as in "kH/s". With a unit, the memory cost is a size.
  static const std::vector<Quantity> all{
      {"memory", Dimension::size, "memory mem memorysize memoryperhash m mcost memorycost",
       "64 MiB"},
      {"latency", Dimension::time, "latency time hashtime timeperhash", "250 ms"},
      {"rate", Dimension::rate, "rate hashrate speed throughput ", "1.2 kH/s"}};
  return all;
}

const Quantity* quantity_with_unit(std::string_view text) {
  if (text.size() > longest_heading) return nullptr;
  for (const Quantity& quantity : quantities()) {
    if (parse_unit(quantity.dimension, text)) return &quantity;
  }
  return nullptr;
}

std::string known_key(std::string_view heading) {
  static const KeysByName others = by_name({{"device", "devicename hardware"},
                                            {"kind", "devicekind"},
                                            {"role", ""},
                                            {"cores", ""},
                                            {"batch", ""},
                                            {"source", ""},
                                            {"imported_from", "citation reference"},
                                            {"notes", "note comment comments"}});
  const std::string name = name_in(heading);
  for (const KeysByName* keys : {&parameter_names(), &others}) {
    if (const auto found = keys->find(name); found != keys->end()) return found->second;
  }
  return {};
}

Column column_for(std::string_view heading) {
  Column column{.heading = std::string(heading)};
  if (heading.size() > longest_heading) return column;
  column.key = known_key(heading);
  if (!column.key.empty()) return column;
  for (const Quantity& quantity : quantities()) {
    if (const auto unit = unit_after_name(quantity, heading))
      return {column.heading, quantity.key, *unit};
  }
  // "t (passes)" says the same thing twice.
  if (const std::size_t bracket = heading.find_first_of("(["); bracket != std::string_view::npos) {
    const std::string key = known_key(heading.substr(0, bracket));
    if (key == known_key(heading.substr(bracket))) column.key = key;
  }
  return column;
}

bool is_parameter(std::string_view key) { return parameter_names().contains(squashed(key)); }

std::string key_in(const Scheme& scheme, const std::string& key) {
  for (const Setting& setting : scheme.settings) {
    if (std::ranges::count(setting.aliases, key) != 0) return setting.key;
  }
  return key;
}

std::string parameter_meant_by(std::string_view heading) {
  if (const std::string key = column_for(heading).key; !key.empty())
    return is_parameter(key) ? key : "";
  // What follows the name may be harmless, but that in "t (log2)" is not.
  const std::string stem = name_in(heading.substr(0, heading.find_first_of("([")));
  const std::string name = name_in(heading);
  for (const auto& [known, key] : parameter_names()) {
    if (stem == known || within_slips(name, known, slips_allowed(known, key, name))) return key;
  }
  return {};
}

void refuse_misspelt(const Column& column) {
  const std::string meant = column.key.empty() ? parameter_meant_by(column.heading) : "";
  if (meant.empty()) return;
  throw UsageError(
      fmt::format("{} is not known; if it means {}, call it that, and if not, give it another name",
                  in_quotes(column.heading), meant));
}

std::vector<std::string> words_of(std::string_view text) {
  std::vector<std::string> words;
  unsigned char before = ' ';
  for (const char letter : text) {
    const auto byte = static_cast<unsigned char>(letter);
    if (std::isalnum(byte) != 0) {
      if (std::isalnum(before) == 0 || (std::isupper(before) == 0 && std::isupper(byte) != 0))
        words.emplace_back();
      words.back() += static_cast<char>(std::tolower(byte));
    }
    before = byte;
  }
  return words;
}

}  // namespace gpubench
