#include "report/parties.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "core/error.hpp"
#include "core/units.hpp"
#include "eval/layout.hpp"
#include "report/naming.hpp"
#include "report/text.hpp"

namespace gpubench::report {
namespace {

using eval::Record;
using Parties = std::vector<std::size_t>;

// A model gives the same figure wherever it is computed, and the shards of a sweep fall on
// whichever nodes are free.
std::string host_of(const Record& record) {
  if (record.source != eval::Source::measured) return "";
  return record.shard.empty() ? record.provenance.host.name : "cluster";
}

// What the nodes of one party have in common.
std::string node_of(const Record& record) {
  return host_of(record).empty() || record.shard.empty() ? "" : record.provenance.host.cpu;
}

std::vector<std::string> imposed_tuning(const Record& record) {
  if (record.role != eval::Role::attacker || record.source != eval::Source::measured) return {};
  const eval::Options& options = record.options;
  std::vector<std::string> words;
  if (!options.kernel.empty()) words.push_back("kernel " + options.kernel);
  for (const std::string& kernel : options.skipped_kernels) words.push_back("without " + kernel);
  if (options.batch != 0) words.push_back(fmt::format("batch {}", options.batch));
  if (options.group != 0) words.push_back(fmt::format("group {}", options.group));
  return words;
}

std::uint64_t memory_cap(const Record& record) {
  return record.role == eval::Role::attacker ? record.options.memory_cap : unlimited;
}

// Adds `detail` to each label that parties with unlike details share.
template <typename Detail>
void tell_apart(std::vector<Party>& parties, bool across_roles, Detail detail) {
  const auto group = [&](const Party& party) {
    return std::pair(across_roles ? eval::Role::attacker : party.first->role, party.label);
  };
  std::map<std::pair<eval::Role, std::string>, std::set<std::string>> details;
  for (const Party& party : parties) details[group(party)].insert(detail(party));
  for (Party& party : parties) {
    if (details[group(party)].size() > 1) party.label += detail(party);
  }
}

bool are_twins(const Record& one, const Record& other) {
  return std::tie(one.source, one.device.id, one.device.name, one.cores, one.imported_from) ==
         std::tie(other.source, other.device.id, other.device.name, other.cores,
                  other.imported_from);
}

bool overlap(const Join& join, const Parties& parties) {
  std::vector<bool> among(join.parties.size());
  for (const std::size_t party : parties) among[party] = true;
  return std::ranges::any_of(join.sets, [&](const ParameterSet& set) {
    return std::ranges::count_if(set.entries, [&](const Entry& entry) {
             return among[entry.party] && entry.ok();
           }) > 1;
  });
}

std::string choices(const Join& join, const Parties& parties) {
  std::vector<std::string> items;
  for (const std::size_t index : parties) {
    const Party& party = join.parties[index];
    const std::string host = host_of(*party.first);
    items.push_back(fmt::format("'{}' ({}{})", party.label, shortened(party.first->device.name, 60),
                                host.empty() ? "" : " on " + shortened(host, 40)));
  }
  return listed(items, 8);
}

// Those that answer to the most exact kind of name.
Parties matching(const Join& join, const Parties& defenders, const std::string& wanted) {
  const std::string lower = lower_case(wanted);
  std::map<int, Parties> by_exactness;
  for (const std::size_t index : defenders) {
    const Party& party = join.parties[index];
    const DeviceInfo& device = party.first->device;
    const std::string host = host_of(*party.first);
    if (wanted == party.label) {
      by_exactness[0].push_back(index);
    } else if (wanted == device.id || wanted == device.id + "@" + host) {
      by_exactness[1].push_back(index);
    } else if (lower == lower_case(host) || party.hosts.contains(wanted) ||
               lower == lower_case(device.name)) {
      by_exactness[2].push_back(index);
    } else if (lower_case(device.name).find(lower) != std::string::npos) {
      by_exactness[3].push_back(index);
    }
  }
  return by_exactness.empty() ? Parties{} : by_exactness.begin()->second;
}

Parties with_twins(const Join& join, const Parties& candidates) {
  Parties found = candidates;
  std::erase_if(found, [&](std::size_t party) {
    return !are_twins(*join.parties[party].first, *join.parties[candidates.front()].first);
  });
  return found;
}

}  // namespace

std::string uncapped_party_key(const Record& record) {
  std::string key = fmt::format("{} {} {}", eval::name_of(record.role),
                                eval::name_of(record.source), record.cores);
  for (const std::string& part :
       {host_of(record), node_of(record), record.device.id, record.device.name,
        join(imposed_tuning(record)), record.imported_from}) {
    key += fmt::format(" {}:{}", part.size(), part);
  }
  return key;
}

std::string party_key(const Record& record) {
  return fmt::format("{} {}", uncapped_party_key(record), memory_cap(record));
}

void label_parties(std::vector<Party>& parties) {
  for (Party& party : parties) {
    const Record& record = *party.first;
    party.label = record.source == eval::Source::imported ? shortened(record.device.id, 28)
                                                          : eval::short_id(record.device.id);
  }
  tell_apart(parties, true, [](const Party& party) {
    const std::string host = host_of(*party.first);
    return host.empty() ? "" : "@" + shortened(host, 24);
  });
  for (Party& party : parties) {
    std::vector<std::string> imposed = imposed_tuning(*party.first);
    if (const std::uint64_t cap = memory_cap(*party.first); cap != unlimited)
      imposed.push_back("in " + format_size(cap));
    if (!imposed.empty()) party.label += fmt::format(" ({})", shortened(join(imposed), 48));
  }
  tell_apart(parties, false, [](const Party& party) {
    return party.first->cores == 0 ? "" : fmt::format(" ({})", counted(party.first->cores, "core"));
  });
  std::map<std::pair<eval::Role, std::string>, std::size_t> seen;
  for (Party& party : parties) {
    const std::size_t turn = ++seen[{party.first->role, party.label}];
    if (turn > 1) party.label += fmt::format(" #{}", turn);
  }
}

Parties choose_defenders(Join& join, const std::vector<bool>& advised, const std::string& wanted) {
  Parties defenders;
  for (std::size_t i = 0; i < join.parties.size(); ++i) {
    if (join.parties[i].first->role == eval::Role::defender) defenders.push_back(i);
  }
  std::ranges::stable_sort(defenders, std::greater{}, [&](std::size_t index) {
    const Party& party = join.parties[index];
    return std::tuple(
        party.results > 0, advised[index], party.first->source == eval::Source::measured,
        party.first->device.api == "native", party.results, party.first->device.id == "cpu");
  });

  if (wanted.empty()) {
    if (defenders.empty()) return {};
    if (defenders.size() > 1) {
      join.notes.push_back(
          fmt::format("Advantages are against {}, one of {}; --defender chooses among {}.",
                      join.parties[defenders.front()].label, counted(defenders.size(), "defender"),
                      choices(join, defenders)));
    }
    return with_twins(join, defenders);
  }
  if (defenders.empty())
    throw UsageError("--defender", wanted, "the files hold no defender's records");
  Parties found = matching(join, defenders, wanted);
  if (found.empty()) {
    throw UsageError(
        "--defender", wanted,
        "no defender has that id, name or host; there are " + choices(join, defenders));
  }
  if (with_twins(join, found).size() < found.size() || overlap(join, found)) {
    throw UsageError("--defender", wanted,
                     "that fits several; give one of " + choices(join, found));
  }
  return found;
}

}  // namespace gpubench::report
