#include "report/join.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>
#include <unordered_map>

#include "eval/comparison.hpp"
#include "report/ceilings.hpp"
#include "report/naming.hpp"
#include "report/parties.hpp"
#include "report/text.hpp"

namespace gpubench::report {
namespace {

using eval::Record;
using eval::Status;

// Where a family stands: by scheme, then by each parameter, with numbers in their own order.
using FamilyKey = std::pair<std::ptrdiff_t, std::vector<decltype(Field::value)>>;

FamilyKey family_key(const Params& params) {
  FamilyKey key{&find_scheme(params.scheme()) - schemes().data(), {}};
  for (Field& field : family_fields(params)) {
    key.second.emplace_back(std::move(field.key));
    key.second.push_back(std::move(field.value));
  }
  return key;
}

void order_by_family(std::vector<ParameterSet>& sets) {
  std::map<FamilyKey, std::multimap<std::pair<std::uint64_t, std::uint64_t>, ParameterSet>>
      families;
  for (ParameterSet& set : sets) {
    const std::pair size(set.params->memory_bytes(), count_of(*set.params, "mcost").value_or(0));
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
  // Leaves one entry for each party, defenders first.
  void settle(std::vector<Entry>& entries) {
    std::ranges::stable_sort(entries, {}, [](const Entry& entry) {
      return std::tie(entry.record->role, entry.party, entry.record->provenance.date);
    });
    std::vector<Entry> standing;
    for (const Entry& entry : entries) {
      if (standing.empty() || standing.back().party != entry.party) {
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
    const bool tells_less = later == Status::error || later == Status::infeasible;
    if (tells_less && (earlier == Status::ok || earlier == Status::mismatch)) {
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
  std::size_t party;
  const Record* record;
};

void mark_advice(Join& join, const std::vector<Advised>& advised) {
  std::map<std::string, const Record*> latest;  // by scheme
  for (const auto& [party, record] : advised) {
    if (party != join.defender) continue;
    const Record*& last = latest[record->params->scheme()];
    if (last == nullptr || last->provenance.date <= record->provenance.date) last = record;
  }
  std::unordered_map<std::string, const eval::Advice*> current;
  for (const auto& [party, record] : advised) {
    if (party != join.defender) continue;
    if (record->advice->run != latest[record->params->scheme()]->advice->run) continue;
    current[record->params->describe()] = &*record->advice;
  }
  if (current.empty()) return;
  for (ParameterSet& set : join.sets) {
    const auto found = current.find(set.params->describe());
    if (found == current.end()) continue;
    set.advice = found->second;
    set.recommended = set.advice->recommended && set.defender;
  }
}

void note_clusters(Join& join) {
  std::set<std::string> nodes;
  for (const Party& party : join.parties) {
    if (party.hosts.size() > 1) nodes.insert(party.hosts.begin(), party.hosts.end());
  }
  if (nodes.empty()) return;
  join.notes.push_back(
      fmt::format("Shards ran on {}. Nodes with the same processor, cores and device count as one.",
                  shortened(listed({nodes.begin(), nodes.end()}, 6), 300)));
}

void assign_defenders(Join& join, const std::vector<std::size_t>& defenders) {
  if (defenders.empty()) return;
  join.defender = defenders.front();
  std::vector<bool> may_defend(join.parties.size());
  for (const std::size_t party : defenders) may_defend[party] = true;
  std::size_t stand_ins = 0;
  for (ParameterSet& set : join.sets) {
    for (const Entry& entry : set.entries) {
      if (!may_defend[entry.party] || !entry.ok()) continue;
      if (!set.defender || entry.party == join.defender) set.defender = entry;
    }
    if (set.defender && set.defender->party != join.defender) ++stand_ins;
  }
  if (stand_ins == 0) return;
  join.notes.push_back(
      fmt::format("For {} that {} did not measure, the defender is another host with the same "
                  "processor and cores.",
                  counted(stand_ins, "parameter set"), join.parties[defenders.front()].label));
}

}  // namespace

std::optional<double> Entry::ceiling() const {
  if (!ok() || !record->figures->ceiling || record->source == eval::Source::modelled) return {};
  return record->figures->ceiling->hashes_per_second;
}

const Entry* ParameterSet::result_of(std::size_t party) const {
  const auto found = std::ranges::find(entries, party, &Entry::party);
  return found != entries.end() && found->ok() ? &*found : nullptr;
}

std::optional<double> ParameterSet::latency() const {
  if (!defender || !defender->record->figures->latency) return {};
  return defender->record->figures->latency->median;
}

std::optional<double> ParameterSet::advantage(double attacker_rate) const {
  if (!defender) return {};
  return attacker_rate / defender->rate();
}

std::optional<double> ParameterSet::worth_in_cores(double attacker_rate) const {
  if (!defender || defender->record->cores == 0) return {};
  return attacker_rate / defender->rate() * real(eval::busy_cores(*defender->record));
}

Join join_records(std::span<const Record> records, const std::string& defender) {
  Join join;
  std::unordered_map<std::string, std::size_t> parties;
  std::unordered_map<std::string, std::size_t> sets;
  std::vector<Advised> advised;
  for (const Record& record : records) {
    const auto [party, new_party] = parties.emplace(party_key(record), parties.size());
    if (new_party) join.parties.push_back({.first = &record});
    if (record.source == eval::Source::measured)
      join.parties[party->second].hosts.insert(record.provenance.host.name);
    const auto [set, new_set] = sets.emplace(record.params->describe(), sets.size());
    if (new_set) join.sets.push_back({.params = record.params});
    join.sets[set->second].entries.push_back({.party = party->second, .record = &record});
    if (record.advice) advised.push_back({.party = party->second, .record = &record});
  }
  label_parties(join.parties);
  order_by_family(join.sets);

  Repeats repeats;
  for (ParameterSet& set : join.sets) {
    repeats.settle(set.entries);
    for (const Entry& entry : set.entries)
      join.parties[entry.party].results += entry.ok() ? 1U : 0U;
  }
  std::vector<bool> has_advice(join.parties.size());
  for (const Advised& one : advised) has_advice[one.party] = true;
  assign_defenders(join, choose_defenders(join, has_advice, defender));
  mark_advice(join, advised);
  check_ceilings(join);
  repeats.tell(join.notes);
  note_clusters(join);
  return join;
}

std::vector<AdvantageCurve> advantage_curves(const Join& join) {
  std::map<std::tuple<std::size_t, std::size_t, Origin>, AdvantageCurve> curves;
  for (const ParameterSet& set : join.sets) {
    if (!set.defender) continue;
    const auto add = [&](std::size_t party, Origin origin, double rate) {
      AdvantageCurve& curve = curves[{set.family, party, origin}];
      if (!curve.params) curve = {party, set.family, set.params, origin, {}};
      curve.points.push_back({real(set.params->memory_bytes()), rate / set.defender->rate()});
    };
    for (const Entry& entry : set.entries) {
      if (entry.record->role != eval::Role::attacker || !entry.ok()) continue;
      add(entry.party, origin_of(*entry.record), entry.rate());
      if (const auto ceiling = entry.ceiling()) add(entry.party, Origin::modelled, *ceiling);
    }
  }
  std::vector<AdvantageCurve> all;
  for (auto& [key, curve] : curves) all.push_back(std::move(curve));
  return all;
}

std::optional<double> parity_memory(std::span<const Point> advantage) {
  std::size_t at = advantage.size();
  while (at > 0 && advantage[at - 1].y <= 1) --at;
  if (at == 0 || at == advantage.size()) return {};
  const Point& above = advantage[at - 1];
  const Point& below = advantage[at];
  return above.x * std::pow(below.x / above.x, std::log(above.y) / std::log(above.y / below.y));
}

}  // namespace gpubench::report
