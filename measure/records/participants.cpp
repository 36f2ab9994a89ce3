#include "measure/records/participants.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "core/error.hpp"
#include "core/foreign.hpp"
#include "core/text.hpp"
#include "core/units.hpp"
#include "measure/records/standing.hpp"

namespace gpubench {

std::vector<std::string> imposed_tuning(const Record& record) {
  if (record.role != Role::attacker || record.source != Source::measured) return {};
  const Options& options = record.options;
  std::vector<std::string> words;
  if (!options.kernel.empty()) words.push_back("kernel " + options.kernel);
  if (const std::string& digest = options.kernel_digest; !digest.empty())
    words.push_back("text " + digest.substr(digest.find(':') + 1, 8));
  for (const std::string& kernel : options.skipped_kernels) words.push_back("without " + kernel);
  if (options.batch != 0) words.push_back(fmt::format("batch {}", options.batch));
  if (options.group != 0) words.push_back(fmt::format("group {}", options.group));
  return words;
}

namespace {

using Participants = std::vector<std::size_t>;

// A model gives the same figure wherever it is computed, and the shards of a sweep fall on
// whichever nodes are free.
std::string host_of(const Record& record) {
  if (record.source != Source::measured) return "";
  return record.shard.empty() ? record.provenance.host.name : "cluster";
}

// Of the host, where that is what was measured.
std::string processor_of(const Record& record) {
  return record.source == Source::measured && record.device.kind == DeviceKind::cpu
             ? record.provenance.host.processor()
             : "";
}

std::uint64_t memory_cap(const Record& record) {
  return record.role == Role::attacker ? record.options.memory_cap : unlimited;
}

// Adds `detail` to each label that participants with unlike details share.
template <typename Detail>
void tell_apart(std::vector<Participant>& participants, bool across_roles, Detail detail) {
  const auto group = [&](const Participant& participant) {
    return std::pair(across_roles ? Role::attacker : participant.first->role, participant.label);
  };
  std::map<std::pair<Role, std::string>, std::set<std::string>> details;
  for (const Participant& participant : participants)
    details[group(participant)].insert(detail(participant));
  for (Participant& participant : participants) {
    if (details[group(participant)].size() > 1) participant.label += detail(participant);
  }
}

bool are_twins(const Record& one, const Record& other) {
  return std::tie(one.source, one.device.id, one.device.name, one.cores, one.imported_from) ==
             std::tie(other.source, other.device.id, other.device.name, other.cores,
                      other.imported_from) &&
         processor_of(one) == processor_of(other);
}

bool overlap(const Join& join, const Participants& participants) {
  std::vector<bool> among(join.participants.size());
  for (const std::size_t participant : participants) among[participant] = true;
  return std::ranges::any_of(join.sets, [&](const ParameterSet& set) {
    return std::ranges::count_if(set.entries, [&](const Entry& entry) {
             return among[entry.participant] && entry.ok();
           }) > 1;
  });
}

std::string choices(const Join& join, const Participants& participants) {
  std::vector<std::string> items;
  for (const std::size_t index : participants) {
    const Participant& participant = join.participants[index];
    const std::string host = host_of(*participant.first);
    items.push_back(fmt::format("'{}' ({}{})", participant.label,
                                shortened(participant.first->device.name, 60),
                                host.empty() ? "" : " on " + shortened(host, 40)));
  }
  return listed(items, 8);
}

// Those that answer to the most exact kind of name.
Participants matching(const Join& join, const Participants& defenders, const std::string& wanted) {
  const std::string lower = lower_case(wanted);
  std::map<int, Participants> by_exactness;
  for (const std::size_t index : defenders) {
    const Participant& participant = join.participants[index];
    const DeviceInfo& device = participant.first->device;
    const std::string host = host_of(*participant.first);
    if (wanted == participant.label) {
      by_exactness[0].push_back(index);
    } else if (wanted == device.id || wanted == device.id + "@" + host) {
      by_exactness[1].push_back(index);
    } else if (lower == lower_case(host) || participant.hosts.contains(wanted) ||
               lower == lower_case(device.name)) {
      by_exactness[2].push_back(index);
    } else if (lower_case(device.name).find(lower) != std::string::npos) {
      by_exactness[3].push_back(index);
    }
  }
  return by_exactness.empty() ? Participants{} : by_exactness.begin()->second;
}

Participants with_twins(const Join& join, const Participants& candidates) {
  Participants found = candidates;
  std::erase_if(found, [&](std::size_t participant) {
    return !are_twins(*join.participants[participant].first,
                      *join.participants[candidates.front()].first);
  });
  return found;
}

}  // namespace

std::string participant_key(const Record& record, Hosts hosts) {
  const bool pooled =
      record.source == Source::measured && (hosts == Hosts::pooled || !record.shard.empty());
  std::string key = fmt::format("{} {} {} {} {}", name_of(record.role), name_of(record.source),
                                record.cores, memory_cap(record), pooled);
  // Not the PCI address: a scheduler shows each task whichever card it was given as the first.
  for (const std::string& part :
       {pooled ? record.provenance.host.cpu : host_of(record), processor_of(record),
        record.device.id, record.device.name, join(imposed_tuning(record)), record.imported_from}) {
    key += fmt::format(" {}:{}", part.size(), part);
  }
  return key;
}

void label_participants(std::vector<Participant>& participants) {
  for (Participant& participant : participants) {
    const Record& record = *participant.first;
    participant.label = record.source == Source::imported ? shortened(record.device.id, 28)
                                                          : short_id(record.device.id);
  }
  tell_apart(participants, true, [](const Participant& participant) {
    const std::string host = host_of(*participant.first);
    return host.empty() ? "" : "@" + shortened(host, 24);
  });
  for (Participant& participant : participants) {
    std::vector<std::string> imposed = imposed_tuning(*participant.first);
    if (const std::uint64_t cap = memory_cap(*participant.first); cap != unlimited)
      imposed.push_back("in " + format_size(cap));
    if (!imposed.empty()) participant.label += fmt::format(" ({})", shortened(join(imposed), 48));
  }
  tell_apart(participants, false, [](const Participant& participant) {
    return participant.first->cores == 0
               ? ""
               : fmt::format(" ({})", counted(participant.first->cores, "core"));
  });
  tell_apart(participants, false, [](const Participant& participant) {
    const Host& host = participant.first->provenance.host;
    if (processor_of(*participant.first).empty() || host.cpu_model.empty()) return std::string();
    return fmt::format(" (family {}, model {})", shortened(host.cpu_family, 8),
                       shortened(host.cpu_model, 8));
  });
  std::map<std::pair<Role, std::string>, std::size_t> seen;
  for (Participant& participant : participants) {
    const std::size_t turn = ++seen[{participant.first->role, participant.label}];
    if (turn > 1) participant.label += fmt::format(" #{}", turn);
  }
}

Participants choose_defenders(Join& join, const std::vector<bool>& advised,
                              const std::string& wanted) {
  Participants defenders;
  for (std::size_t i = 0; i < join.participants.size(); ++i) {
    if (join.participants[i].first->role == Role::defender) defenders.push_back(i);
  }
  std::ranges::stable_sort(defenders, std::greater{}, [&](std::size_t index) {
    const Participant& participant = join.participants[index];
    return std::tuple(participant.results > 0, advised[index],
                      participant.first->source == Source::measured,
                      is_native(participant.first->device), participant.results,
                      participant.first->device.id == "cpu");
  });

  if (wanted.empty()) {
    if (defenders.empty()) return {};
    if (defenders.size() > 1) {
      join.notes.push_back(
          fmt::format("Advantages are against {}, one of {}; report --defender chooses among {}.",
                      join.participants[defenders.front()].label,
                      counted(defenders.size(), "defender"), choices(join, defenders)));
    }
    return with_twins(join, defenders);
  }
  if (defenders.empty())
    throw UsageError(keyed("defender"), wanted, "the files hold no defender's records");
  Participants found = matching(join, defenders, wanted);
  if (found.empty()) {
    throw UsageError(
        keyed("defender"), wanted,
        "no defender has that id, name or host; there are " + choices(join, defenders));
  }
  if (with_twins(join, found).size() < found.size() || overlap(join, found)) {
    throw UsageError(keyed("defender"), wanted,
                     "that fits several; give one of " + choices(join, found));
  }
  return found;
}

}  // namespace gpubench
