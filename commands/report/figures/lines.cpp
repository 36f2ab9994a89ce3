#include "commands/report/figures/lines.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "commands/report/naming.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "core/units.hpp"
#include "formats/document/format.hpp"

namespace gpubench::report {
namespace {

using Sets = std::vector<const ParameterSet*>;

std::uint64_t bytes_of(const ParameterSet* set) { return set->params->memory_bytes(); }

bool same_size(const ParameterSet* a, const ParameterSet* b) {
  return is_same_size(bytes_of(a), bytes_of(b));
}

// Without the memory cost, and without any parameter that only follows it.
Settings all_but_size(const Params& params) {
  Settings values = params.settings();
  const auto mcost = values.extract("mcost");
  std::erase_if(values, [&](const auto& entry) {
    return params.scheme().setting(entry.first)->follows_mcost && entry.second == mcost.mapped();
  });
  return values;
}

// Cuts sets that differ in `key` and in size into runs of one size, as `same` judges it.
template <typename Order, typename Same>
void add_runs(Sets sets, const std::string& key, Order order, Same same, std::vector<Sets>& runs) {
  std::ranges::stable_sort(sets, {}, order);
  std::set<std::string> met;
  for (const ParameterSet* set : sets) {
    const std::string value = set->params->settings().at(key);
    if (met.empty() || met.contains(value) || !same(runs.back().front(), set)) {
      runs.emplace_back();
      met.clear();
    }
    met.insert(value);
    runs.back().push_back(set);
  }
}

// Where another parameter changes the size of a row, a user holds either the memory or the rows.
// The reading that leaves fewer sets on their own is the one that was meant.
std::vector<Sets> sweeps_along(Family sets, const std::string& key) {
  std::map<std::string, Sets> groups;
  for (const ParameterSet& set : sets) {
    if (std::ranges::none_of(set.entries, &Entry::ok)) continue;
    std::string others;
    for (const auto& [other, value] : all_but_size(*set.params)) {
      if (other != key) others += fmt::format("{}={} ", other, value);
    }
    groups[others].push_back(&set);
  }
  std::vector<Sets> by_memory;
  std::vector<Sets> by_mcost;
  const auto mcost = [](const ParameterSet* set) { return set->params->count("mcost"); };
  const auto same_mcost = [&](const auto* a, const auto* b) { return mcost(a) == mcost(b); };
  for (auto& [others, group] : groups) {
    if (group.size() < 2) continue;
    if (key == "mcost" || !mcost(group.front())) {
      by_memory.push_back(group);
      by_mcost.push_back(std::move(group));
      continue;
    }
    add_runs(group, key, bytes_of, same_size, by_memory);
    add_runs(group, key, mcost, same_mcost, by_mcost);
  }
  std::vector<Sets> sweeps = by_mcost.size() < by_memory.size() ? by_mcost : by_memory;
  std::erase_if(sweeps, [](const Sets& sweep) { return sweep.size() < 2; });
  return sweeps;
}

Held size_held(const Sets& sets) {
  const auto [least, most] = std::ranges::minmax(sets, {}, bytes_of);
  if (bytes_of(least) == bytes_of(most))
    return {"mcost", "at " + format_size(bytes_of(most)), false};
  if (same_size(least, most))
    return {"mcost", "at about " + format_rough_size(real(bytes_of(most))), false};
  return {"mcost", fmt::format("mcost={}", most->params->swept_cost()), false};
}

Line line_of(Sets sets, const std::string& key) {
  const Params& params = *sets.front()->params;
  const Settings values = all_but_size(params);
  std::vector<Held> held;
  for (const Setting& setting : params.scheme().settings) {
    const auto value = values.find(setting.key);
    if (setting.key == key || value == values.end()) continue;
    held.push_back(
        {setting.key, setting.key + "=" + value->second,
         setting.key != params.swept_key() && is_default(params, {setting.key, value->second})});
  }
  if (key != "mcost" && params.costly_bytes()) held.push_back(size_held(sets));
  return {key, std::move(sets), std::move(held)};
}

bool differ_only_in(const std::string& key, const Line& a, const Line& b) {
  const auto same = [&](const Held& first, const Held& second) {
    if (first.key == key || first.words == second.words) return true;
    return first.key == "mcost" && (same_size(a.sets.front(), b.sets.front()) ||
                                    a.params().swept_cost() == b.params().swept_cost());
  };
  return std::ranges::equal(a.held, b.held, same);
}

}  // namespace

std::vector<Family> by_scheme(const Join& join) {
  std::vector<Family> all;
  for (Family rest = join.sets; !rest.empty(); rest = rest.subspan(all.back().size())) {
    const auto end = std::ranges::find_if(rest, [&](const ParameterSet& set) {
      return &set.params->scheme() != &rest.front().params->scheme();
    });
    all.emplace_back(rest.begin(), end);
  }
  return all;
}

std::vector<Sweeps> sweeps_in(Family sets) {
  const Params& first = *sets.front().params;
  const Settings start = all_but_size(first);
  std::set<std::string> changing{"mcost"};
  for (const ParameterSet& set : sets) {
    for (const auto& [key, value] : all_but_size(*set.params)) {
      if (!start.contains(key) || start.at(key) != value) changing.insert(key);
    }
  }
  std::vector<Sweeps> all;
  for (const Setting& setting : first.scheme().settings) {
    if (!changing.contains(setting.key)) continue;
    Sweeps along{setting.key, sweeps_along(sets, setting.key)};
    if (!along.lines.empty()) all.push_back(std::move(along));
  }
  return all;
}

Panels panels_of(const Sweeps& along, const std::vector<std::string>& by, std::size_t most) {
  constexpr std::size_t most_considered = 2000;
  std::vector<Sets> sweeps = along.lines;
  Panels panels{.lines_left_out = sweeps.size()};
  std::ranges::stable_sort(
      sweeps, {}, [](const Sets& sweep) { return std::pair(-real(sweep.size()), sweep.front()); });
  sweeps.resize(std::min(sweeps.size(), most_considered));
  std::vector<Line> lines;
  for (Sets& sweep : sweeps) lines.push_back(line_of(std::move(sweep), along.key));

  while (!lines.empty() && panels.chosen.size() < most) {
    const Line leader = std::ranges::min(lines, {}, [](const Line& line) {
      return std::pair(-real(line.sets.size()), std::ranges::count(line.held, false, &Held::usual));
    });
    Panel panel{leader};
    for (const std::string& other : by) {
      Panel wider;
      std::ranges::copy_if(lines, std::back_inserter(wider),
                           [&](const Line& line) { return differ_only_in(other, leader, line); });
      if (wider.size() > panel.size()) panel = std::move(wider);
    }
    std::erase_if(lines, [&](const Line& line) {
      return std::ranges::count(panel, line.sets, &Line::sets) != 0;
    });
    std::ranges::sort(panel, {}, [](const Line& line) { return line.sets.front(); });
    panels.chosen.push_back(thinned(panel, most_lines));
    panels.lines_left_out -= panels.chosen.back().size();
  }
  return panels;
}

std::string varied_parameter(const Join& join, const std::string& subject,
                             const std::string& name) {
  const std::string wanted = squashed(name);
  std::vector<std::string> offered;
  for (const Family sets : by_scheme(join)) {
    for (const auto& [key, lines] : sweeps_in(sets)) {
      const Setting& setting = *sets.front().params->scheme().setting(key);
      const std::string shown = key == "mcost" ? "memory" : key;
      for (const std::string& spelling : {key, shown, setting.synonym}) {
        if (!wanted.empty() && squashed(spelling) == wanted) return key;
      }
      if (std::ranges::count(offered, shown) == 0) offered.push_back(shown);
    }
  }
  throw UsageError(subject, name,
                   "no two parameter sets with a rate differ in that alone; these records vary " +
                       (offered.empty() ? "no parameter by itself" : listed(offered, 20)));
}

}  // namespace gpubench::report
