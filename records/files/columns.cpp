#include "records/files/columns.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cmath>

#include "core/scheme.hpp"
#include "core/text.hpp"
#include "input/text.hpp"
#include "schemes/list.hpp"

namespace gpubench {
namespace {

using Units = std::map<std::string, double, std::less<>>;

// "Rate (kH/s)" gives "ratekhpers".
std::string squashed(std::string_view text) {
  std::string letters;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::string_view rest = text.substr(at);
    const auto byte = static_cast<unsigned char>(rest.front());
    if (std::isalnum(byte) != 0) letters += static_cast<char>(std::tolower(byte));
    if (byte == '/') letters += "per";
    if (byte == '%') letters += "percent";
    if (rest.starts_with("µ") || rest.starts_with("μ")) letters += 'u';
    if (rest.starts_with("ρ")) letters += "rho";
  }
  return letters;
}

Units units_from(std::initializer_list<std::pair<std::string_view, double>> spellings) {
  Units units;
  for (const auto& [names, factor] : spellings) {
    for (const std::string& name : split(names, ' ')) units[name] = factor;
  }
  return units;
}

Units rate_units() {
  Units units;
  for (const auto& [prefix, factor] : Units{{"", 1}, {"k", 1e3}, {"m", 1e6}, {"g", 1e9}}) {
    if (!prefix.empty()) units[prefix] = factor;
    for (const std::string& what : split(" h hash hashes guesses c p", ' ')) {
      for (const char* per : {"pers", "persec", "persecond"}) units[prefix + what + per] = factor;
    }
  }
  return units;
}

struct Measure {
  std::string names;
  Units units;
  std::string example;
};

const std::map<std::string, Measure>& measures() {
  static const std::map<std::string, Measure> all{
      {"memory",
       {"memory mem memorysize memoryperhash",
        units_from({{"b byte bytes", 1},
                    {"kib", 0x1p10},
                    {"mib", 0x1p20},
                    {"gib", 0x1p30},
                    {"tib", 0x1p40},
                    {"kb", 1e3},
                    {"mb", 1e6},
                    {"gb", 1e9},
                    {"tb", 1e12}}),
        "64 MiB"}},
      {"latency",
       {"latency time hashtime timeperhash",
        units_from({{"ns", 1e-9},
                    {"us microseconds", 1e-6},
                    {"ms msec millis milliseconds", 1e-3},
                    {"s sec secs second seconds", 1},
                    {"min minutes", 60}}),
        "250 ms"}},
      {"rate", {"rate hashrate speed throughput", rate_units(), "1.2 kH/s"}}};
  return all;
}

const std::map<std::string, std::string>& parameter_keys() {
  static const auto all = [] {
    std::map<std::string, std::string> keys{
        {"scheme", "scheme"}, {"memory", "memory"}, {"parameters", "parameters"}};
    for (const Scheme& scheme : schemes()) {
      for (const Setting& setting : scheme.settings) keys[squashed(setting.key)] = setting.key;
    }
    return keys;
  }();
  return all;
}

const std::map<std::string, std::string>& other_names() {
  static const auto all = [] {
    const std::map<std::string, std::string> names_of{
        {"scheme", "algorithm algo"},
        {"parameters", "params"},
        {"mcost", "m memorycost"},
        {"tcost", "t timecost iterations passes"},
        {"threads", "p parallelism lanes"},
        {"columns", "c cols"},
        {"rounds", "rho"},
        {"outlen", "klen outputlength"},
        // What these stand for depends on the scheme.
        {"rows", "rows"},
        {"r", "r"},
        {"n", "n"},
        {"device", "device devicename hardware"},
        {"kind", "kind devicekind"},
        {"role", "role"},
        {"cores", "cores"},
        {"batch", "batch"},
        {"source", "source"},
        {"imported_from", "importedfrom citation reference"},
        {"notes", "notes note comment comments"}};
    std::map<std::string, std::string> keys;
    for (const auto& [key, names] : names_of) {
      for (const std::string& name : split(names, ' ')) keys[name] = key;
    }
    return keys;
  }();
  return all;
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

std::string known_key(const std::string& name) {
  if (const auto found = parameter_keys().find(name); found != parameter_keys().end())
    return found->second;
  const auto found = other_names().find(name);
  return found != other_names().end() ? found->second : "";
}

std::string key_meant_by(std::string_view heading) {
  const std::string name = squashed(heading);
  // "tcost (passes)" may be harmless, but "mcost (MiB)" is not.
  const std::string stem = squashed(heading.substr(0, heading.find_first_of("([")));
  for (const auto& [known, key] : parameter_keys()) {
    const int slips = known.size() > 5 && name.starts_with(known.front()) ? 2 : 1;
    if (stem == known || within_slips(name, known, slips)) return key;
  }
  return {};
}

}  // namespace

Column column_for(std::string_view heading) {
  constexpr std::size_t longest = 100;
  Column column{.heading = std::string(heading)};
  if (heading.size() > longest) return column;
  const std::string name = squashed(heading);
  column.key = known_key(name);
  if (!column.key.empty()) return column;
  for (const auto& [key, measure] : measures()) {
    std::vector<std::string> stems = split(measure.names, ' ');
    if (key == "rate" && name.find("per") != std::string::npos) stems.emplace_back();
    for (const std::string& stem : stems) {
      if (!name.starts_with(stem)) continue;
      std::string_view rest = std::string_view(name).substr(stem.size());
      if (rest.starts_with("in")) rest.remove_prefix(2);
      const auto unit = measure.units.find(rest);
      if (rest.empty() || unit != measure.units.end()) {
        return {column.heading, key, rest.empty() ? 0 : unit->second};
      }
    }
  }
  return column;
}

bool is_parameter(std::string_view key) {
  return parameter_keys().contains(squashed(key)) || key == "rows" || key == "r" || key == "n";
}

bool is_misspelt(std::string_view heading) { return !key_meant_by(heading).empty(); }

void refuse_misspelt(std::string_view heading) {
  if (!is_misspelt(heading)) return;
  throw UsageError(
      fmt::format("{} is not known; if it means {}, call it that, and if not, give it another name",
                  in_quotes(heading), key_meant_by(heading)));
}

void TableRow::add(const Column& column, std::string_view text) {
  static const std::vector<std::string> blanks{"",   "-",   "–",    "—",   "n/a",
                                               "na", "nan", "none", "null"};
  if (std::ranges::count(blanks, lower_case(text.substr(0, 5))) != 0) return;
  const auto [cell, added] = cells_.try_emplace(column.key, Cell{column, std::string(text)});
  if (added || (cell->second.text == text && cell->second.column.unit == column.unit)) return;
  if (column.key == "notes") {
    cell->second.text.append("; ").append(text);
    return;
  }
  if (measures().contains(column.key)) {
    // One size may be given both for people and in bytes.
    TableRow other(mark_);
    other.add(column, text);
    if (std::abs(other.amount(column.key) / amount(column.key) - 1) < 0.005) {
      if (column.unit == 1) cell->second = {column, std::string(text)};
      return;
    }
  }
  throw UsageError(fmt::format("{} is given twice, as {} and as {}; keep one", column.key,
                               in_quotes(cell->second.text), in_quotes(text)));
}

std::string TableRow::text(const std::string& key) const {
  return has(key) ? cells_.at(key).text : "";
}

std::string TableRow::setting(const std::string& key) const {
  const std::optional<Amount> quantity = read_quantity(text(key), mark_, true);
  const bool is_whole = quantity && quantity->unit.empty() && quantity->number < 0x1p53 &&
                        quantity->number == std::floor(quantity->number);
  return is_whole ? fmt::format("{:.0f}", quantity->number) : text(key);
}

double TableRow::amount(const std::string& key) const {
  const auto& [column, written] = cells_.at(key);
  const Measure& measure = measures().at(key);
  const auto refuse = [&, &cell = cells_.at(key)](std::string_view valid) {
    return UsageError(printable(cell.column.heading), cell.text,
                      fmt::format("{}, such as {}", valid, measure.example));
  };
  const std::optional<Amount> quantity =
      read_quantity(written, mark_, key == "memory" && column.unit == 1);
  if (!quantity) throw refuse("must be a number above zero");
  double unit = column.unit == 0 && key == "rate" ? 1 : column.unit;
  if (!quantity->unit.empty()) {
    const auto found = measure.units.find(squashed(quantity->unit));
    if (found == measure.units.end()) throw refuse("must be one number with a known unit");
    unit = found->second;
  }
  if (unit == 0) throw refuse("needs a unit, in the cell or in the heading");
  const double value = quantity->number * unit;
  if (value < 1e-15 || value > 0x1p60) throw refuse("must be a number from 1e-15 to 1e18");
  return value;
}

std::vector<std::string> TableRow::keys() const {
  std::vector<std::string> all;
  for (const auto& entry : cells_) all.push_back(entry.first);
  return all;
}

}  // namespace gpubench
