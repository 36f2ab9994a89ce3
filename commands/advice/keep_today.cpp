#include "commands/advice/keep_today.hpp"

#include <algorithm>
#include <set>

namespace gpubench::advice {
namespace {

// Less than this is within the noise between runs, and not worth a migration.
constexpr double clear_gain = 1.1;

// They were timed whatever memory they take.
bool fits(const Record& today) {
  const Advice& advice = *today.advice;
  const Budget& budget = advice.budget;
  const auto is_within = [](std::uint64_t bytes, std::uint64_t limit) {
    return limit == 0 || bytes <= limit;
  };
  const std::uint64_t bytes = today.params->memory_bytes();
  return today.figures && advice.load && advice.limit.empty() &&
         bytes >= budget.least_memory_bytes && is_within(bytes, budget.memory_bytes) &&
         is_within(advice.load->peak_memory_bytes, budget.total_memory_bytes);
}

bool is_better(const Record& choice, const Record& today, Attacker& attacker) {
  const double memory = real(choice.params->memory_bytes()) / real(today.params->memory_bytes());
  if (memory < same_memory) return false;
  if (choice.advice->budget.attacker_below > 0) {
    const auto seconds = [](const Record& record) {
      return record.advice->load.value_or(Load{}).hash_seconds * real(record.params->parallelism());
    };
    return clear_gain * seconds(choice) < seconds(today);
  }
  const double now = attacker.ceiling(*today.params).hashes_per_second;
  const double then = attacker.ceiling(*choice.params).hashes_per_second;
  return then <= now && (clear_gain * then < now || memory > clear_gain);
}

void set_place(Record& record, const std::string& kind, std::uint64_t rank) {
  Advice advice = *record.advice;
  advice.kind = kind;
  advice.rank = rank;
  advice.recommended = rank == 1;
  record.advice = std::make_shared<Advice>(advice);
}

}  // namespace

void keep_today_if_as_good(std::vector<Record>& records, const Floor& floor, Attacker& attacker) {
  const auto timed = std::ranges::find(records, Advice::current,
                                       [](const Record& record) { return record.advice->kind; });
  if (timed == records.end() || !fits(*timed) || floor.policy.is_exceeded_by(*timed->params) ||
      !floor.holds(*timed->params, timed->advice->budget, attacker))
    return;
  Record today = *timed;
  const Scheme* own = &today.params->scheme();

  std::set<const Scheme*> asked;
  std::set<const Scheme*> bettered;
  for (const Record& record : records) {
    const Scheme* scheme = &record.params->scheme();
    if (record.advice->kind.empty()) asked.insert(scheme);
    if (record.advice->recommended && is_better(record, today, attacker)) bettered.insert(scheme);
  }
  for (Record& record : records) {
    if (record.advice->recommended && !bettered.contains(&record.params->scheme()))
      set_place(record, Advice::withdrawn, 0);
  }
  std::erase_if(records, [&](const Record& record) {
    const Scheme* scheme = &record.params->scheme();
    return record.advice->kind.empty() && !bettered.contains(scheme) && !record.failed() &&
           (record.advice->rank > 0 || scheme == own);
  });
  if (bettered.contains(own) || (!bettered.empty() && !asked.contains(own))) return;
  set_place(today, "", 1);
  records.insert(records.begin(), today);
}

}  // namespace gpubench::advice
