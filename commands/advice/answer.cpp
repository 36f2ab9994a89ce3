#include "commands/advice/answer.hpp"

#include <algorithm>
#include <ranges>
#include <set>

#include "core/error.hpp"
#include "measure/ceiling/ceiling.hpp"
#include "measure/records/modelled.hpp"
#include "measure/records/standing.hpp"

namespace gpubench::advice {
namespace {

using Records = std::vector<const Record*>;

bool attacks(const Record& record, const AdvisedSet& entry, const std::string& device) {
  return record.role == Role::attacker && record.figures && record.figures->ceiling &&
         record.device.id == device &&
         record.params->describe() == entry.defender.params->describe();
}

std::string choose_attacker(const Records& records, const Answer& answer,
                            const std::string& ranked_against) {
  const auto was_measured_on = [&](const std::string& device) {
    return !answer.choices.empty() &&
           std::ranges::all_of(answer.choices, [&](const AdvisedSet& choice) {
             return std::ranges::any_of(records, [&](const Record* record) {
               return record->source == Source::measured && attacks(*record, choice, device);
             });
           });
  };
  for (const Record* record : std::views::reverse(records)) {
    if (record->source == Source::measured && record->device.kind == DeviceKind::gpu &&
        was_measured_on(record->device.id)) {
      return record->device.id;
    }
  }
  return ranked_against;
}

// Cards on two machines can share an id, so the last record of that id says which is meant.
void add_attacker(const Records& records, const DeviceInfo& device, AdvisedSet& entry) {
  for (const Record* record : records) {
    if (!attacks(*record, entry, device.id) || record->device.name != device.name) continue;
    entry.ceiling = record->figures->ceiling;
    entry.raised_ceiling = raised_ceiling(*record);
    entry.published = best_published(*record);
    if (record->source == Source::measured) entry.measured_rate = record->figures->rate.median;
  }
}

bool is_of_tune(const Record& record) { return record.advice && !record.advice->run.empty(); }

}  // namespace

bool has_answer(std::span<const Record> records) {
  return std::ranges::any_of(records, is_of_tune);
}

Answer gather(std::span<const Record> records, const std::string& against, const std::string& run) {
  Records all;
  for (const Record& record : records) all.push_back(&record);
  const Records standing = standing_records(all, Hosts::pooled_if_sharded);
  sort_by_date(all);
  std::erase_if(all, [&](const Record* record) {
    return !is_of_tune(*record) || (!run.empty() && record->advice->run != run);
  });
  if (all.empty())
    throw UsageError(keyed("from") + ": there is no record of `tune` in what was given");
  const Advice last = *all.back()->advice;

  Answer answer{.budget = last.budget};
  std::set<std::string> seen;
  for (const Record* record : all) {
    if (record->advice->run != last.run) continue;
    if (!seen.insert(record->advice->kind + (record->advice->recommended ? " chosen " : " ") +
                     record->device.id + record->params->describe())
             .second)
      continue;
    AdvisedSet set{.defender = *record, .advice = *record->advice};
    // A later rate leaves the advice as it was found, but a later wrong hash overturns it.
    for (const Record* other : standing) {
      if (other->status == Status::mismatch &&
          measurement_key(*other, Hosts::pooled_if_sharded) ==
              measurement_key(*record, Hosts::pooled_if_sharded))
        set.defender = *other;
    }
    if (set.advice.kind == Advice::current) answer.current = set;
    if (set.advice.kind == Advice::library) answer.libraries.push_back(set);
    if (set.advice.kind == Advice::compared) answer.compared.push_back(set);
    if (set.advice.kind == Advice::withdrawn) answer.withdrawn.push_back(set);
    if (!set.advice.kind.empty()) continue;
    (set.advice.rank == 0 || !set.fits() ? answer.refusals
     : set.advice.recommended            ? answer.choices
                                         : answer.runners_up)
        .push_back(std::move(set));
  }
  answer.missing = std::max<std::uint64_t>(last.records, seen.size()) - seen.size();

  answer.attacker.id = against.empty() ? choose_attacker(standing, answer, last.against) : against;
  for (const Record* record : standing) {
    const auto is_attacked = [&](const AdvisedSet& choice) {
      return attacks(*record, choice, answer.attacker.id);
    };
    if (std::ranges::any_of(answer.choices, is_attacked)) answer.attacker = record->device;
  }
  if (!against.empty() && answer.attacker.name.empty()) {
    throw UsageError(keyed("against"), against,
                     "the files have no record of the choices on that GPU; make them with `run " +
                         keyed("from") + "`");
  }
  for (auto* sets : {&answer.choices, &answer.runners_up, &answer.libraries, &answer.compared,
                     &answer.withdrawn}) {
    for (AdvisedSet& entry : *sets) add_attacker(standing, answer.attacker, entry);
  }
  if (answer.current) add_attacker(standing, answer.attacker, *answer.current);
  return answer;
}

}  // namespace gpubench::advice
