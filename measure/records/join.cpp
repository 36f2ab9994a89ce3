#include "measure/records/join.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>
#include <unordered_map>

#include "core/text.hpp"
#include "measure/records/ceilings.hpp"
#include "measure/records/participants.hpp"
#include "measure/records/standing.hpp"
#include "schemes/list.hpp"

namespace gpubench {
namespace {

// Where a family stands: by scheme, then by each parameter, with numbers in their own order.
using FamilyKey = std::pair<std::ptrdiff_t, std::vector<decltype(Field::value)>>;

FamilyKey family_key(const Params& params) {
  FamilyKey key{&params.scheme() - schemes().data(), {}};
  for (Field& field : params.family_fields()) {
    key.second.emplace_back(std::move(field.key));
    key.second.push_back(std::move(field.value));
  }
  return key;
}

void order_by_family(std::vector<ParameterSet>& sets) {
  std::map<FamilyKey, std::multimap<std::pair<std::uint64_t, std::uint64_t>, ParameterSet>>
      families;
  for (ParameterSet& set : sets) {
    const std::pair size(set.params->memory_bytes(), set.params->swept_cost());
    families[family_key(*set.params)].emplace(size, std::move(set));
  }
  sets.clear();
  std::size_t number = 0;
  for (auto& [key, family] : families) {
    for (auto& [size, set] : family) sets.emplace_back(std::move(set)).family = number;
    ++number;
  }
}

// Settles repeated records, and counts what became of them.
class Repeats {
 public:
  // Leaves one entry for each participant, defenders first.
  void settle(std::vector<Entry>& entries) {
    std::ranges::stable_sort(entries, [](const Entry& one, const Entry& other) {
      if (one.participant == other.participant)
        return instant_of(one.record->provenance) < instant_of(other.record->provenance);
      return std::tie(one.record->role, one.participant) <
             std::tie(other.record->role, other.participant);
    });
    std::vector<Entry> standing;
    for (const Entry& entry : entries) {
      if (standing.empty() || standing.back().participant != entry.participant) {
        standing.push_back(entry);
      } else if (replaces(entry.record->status, standing.back().record->status)) {
        standing.back() = entry;
      }
    }
    entries = std::move(standing);
  }

  void tell(std::vector<std::string>& notes) const {
    const auto note = [&](std::size_t count, const char* what) {
      if (count > 0) notes.push_back(fmt::format("{} {}.", counted(count, "record"), what));
    };
    note(repeated_, "gave way to a later measurement of the same point");
    note(mended_, "of an error gave way to a later result");
    note(mismatches_, "of a wrong hash gave way to a later result");
    note(passed_over_, "with no rate came after a result for the same point, which stands");
  }

 private:
  bool replaces(Status later, Status earlier) {
    if (!supersedes(later, earlier)) {
      ++passed_over_;
      return false;
    }
    if (earlier == later || earlier == Status::ok || earlier == Status::infeasible) {
      ++repeated_;
    } else {
      ++(earlier == Status::error ? mended_ : mismatches_);
    }
    return true;
  }

  std::size_t repeated_ = 0;
  std::size_t mended_ = 0;
  std::size_t mismatches_ = 0;
  std::size_t passed_over_ = 0;
};

// What `tune` said, which outlives a record that a later `run` replaces.
struct Advised {
  std::size_t participant;
  const Record* record;
};

void mark_advice(Join& join, const std::vector<Advised>& advised) {
  std::map<std::string, const Record*> latest;  // by scheme
  for (const auto& [participant, record] : advised) {
    if (participant != join.defender) continue;
    const Record*& last = latest[record->params->scheme().name];
    if (last == nullptr || instant_of(last->provenance) <= instant_of(record->provenance))
      last = record;
  }
  std::unordered_map<std::string, const Advice*> current;
  for (const auto& [participant, record] : advised) {
    if (participant != join.defender) continue;
    if (record->advice->occasion() != latest[record->params->scheme().name]->advice->occasion())
      continue;
    current[record->params->describe()] = &*record->advice;
  }
  if (current.empty()) return;
  // One answer has each scheme's choice in a library of its own.
  std::unordered_map<std::string, Advised> elsewhere;
  for (const Advised& one : advised) {
    const auto shares_run = [&](const auto& last) {
      return last.second->advice->occasion() == one.record->advice->occasion();
    };
    if (one.record->advice->recommended && !latest.contains(one.record->params->scheme().name) &&
        std::ranges::any_of(latest, shares_run))
      elsewhere.insert_or_assign(one.record->params->describe(), one);
  }
  if (!elsewhere.empty())
    join.notes.emplace_back("A recommended set is set against the code that it was chosen for.");
  for (ParameterSet& set : join.sets) {
    if (const auto other = elsewhere.find(set.params->describe()); other != elsewhere.end()) {
      if (const Entry* entry = set.result_of(other->second.participant)) set.defender = *entry;
      current[other->first] = &*other->second.record->advice;
    }
    const auto found = current.find(set.params->describe());
    if (found == current.end()) continue;
    set.advice = found->second;
    set.recommended = set.advice->recommended && set.defender;
  }
}

void note_clusters(Join& join) {
  std::set<std::string> nodes;
  for (const Participant& participant : join.participants) {
    if (participant.hosts.size() > 1)
      nodes.insert(participant.hosts.begin(), participant.hosts.end());
  }
  if (nodes.empty()) return;
  join.notes.push_back(
      fmt::format("Shards ran on {}. Nodes with the same processor, cores and device count as one.",
                  shortened(listed({nodes.begin(), nodes.end()}, 6), 300)));
}

void assign_defenders(Join& join, const std::vector<std::size_t>& defenders) {
  if (defenders.empty()) return;
  join.defender = defenders.front();
  std::vector<bool> may_defend(join.participants.size());
  for (const std::size_t participant : defenders) may_defend[participant] = true;
  std::size_t stand_ins = 0;
  for (ParameterSet& set : join.sets) {
    for (const Entry& entry : set.entries) {
      if (!may_defend[entry.participant] || !entry.ok()) continue;
      if (!set.defender || entry.participant == join.defender) set.defender = entry;
    }
    if (set.defender && set.defender->participant != join.defender) ++stand_ins;
  }
  if (stand_ins == 0) return;
  join.notes.push_back(
      fmt::format("For {} that {} did not measure, the defender is another host with the same "
                  "processor and cores.",
                  counted(stand_ins, "parameter set"), join.participants[defenders.front()].label));
}

}  // namespace

std::optional<double> Entry::ceiling() const {
  if (!ok() || !record->figures->ceiling || record->source == Source::modelled) return {};
  return record->figures->ceiling->hashes_per_second;
}

const Entry* ParameterSet::result_of(std::size_t participant) const {
  const auto found = std::ranges::find(entries, participant, &Entry::participant);
  return found != entries.end() && found->ok() ? &*found : nullptr;
}

std::optional<double> ParameterSet::latency() const {
  if (!defender || !defender->record->figures->latency) return {};
  return defender->record->figures->latency->median;
}

std::optional<Samples> login_times(const Record& record) {
  if (!record.figures) return {};
  if (!record.advice || !record.advice->load || record.advice->load->hash_samples.empty())
    return record.figures->latency;
  Samples times = summarise(record.advice->load->hash_samples, "");
  times.median = record.advice->load->hash_seconds;
  return times;
}

std::optional<double> ParameterSet::login_seconds() const {
  const std::optional<Samples> times = defender ? login_times(*defender->record) : std::nullopt;
  return times ? std::optional(times->median) : std::nullopt;
}

std::optional<double> ParameterSet::advantage(double attacker_rate) const {
  if (!defender) return {};
  return attacker_rate / defender->rate();
}

std::optional<double> ParameterSet::worth_in_cores(double attacker_rate) const {
  if (!defender || defender->record->cores == 0) return {};
  return attacker_rate / defender->rate() * real(busy_cores(*defender->record));
}

Join join_records(std::span<const Record> records, const std::string& defender) {
  Join join;
  std::unordered_map<std::string, std::size_t> participants;
  std::unordered_map<std::string, std::size_t> sets;
  std::vector<Advised> advised;
  for (const Record& record : records) {
    const auto [participant, new_participant] =
        participants.emplace(participant_key(record), participants.size());
    if (new_participant) join.participants.push_back({.first = &record});
    if (record.source == Source::measured)
      join.participants[participant->second].hosts.insert(record.provenance.host.name);
    const auto [set, new_set] = sets.emplace(record.params->describe(), sets.size());
    if (new_set) join.sets.push_back({.params = record.params});
    join.sets[set->second].entries.push_back(
        {.participant = participant->second, .record = &record});
    if (record.advice && record.advice->kind.empty())
      advised.push_back({.participant = participant->second, .record = &record});
  }
  label_participants(join.participants);
  order_by_family(join.sets);

  Repeats repeats;
  for (ParameterSet& set : join.sets) {
    repeats.settle(set.entries);
    for (const Entry& entry : set.entries)
      join.participants[entry.participant].results += entry.ok() ? 1U : 0U;
  }
  std::vector<bool> has_advice(join.participants.size());
  for (const Advised& one : advised) has_advice[one.participant] = true;
  assign_defenders(join, choose_defenders(join, has_advice, defender));
  mark_advice(join, advised);
  check_ceilings(join);
  repeats.tell(join.notes);
  note_clusters(join);
  return join;
}

}  // namespace gpubench
