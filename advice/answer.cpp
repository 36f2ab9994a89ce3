#include "advice/answer.hpp"

#include <algorithm>
#include <ranges>

#include "eval/ceiling.hpp"

namespace gpubench::advice {
namespace {

bool attacks(const eval::Record& record, const Entry& entry, const std::string& device) {
  return record.role == eval::Role::attacker && record.figures && record.figures->ceiling &&
         record.device.id == device &&
         record.params->describe() == entry.defender.params->describe();
}

std::string choose_attacker(std::span<const eval::Record> records, const Answer& answer,
                            const std::string& ranked_against) {
  const auto was_measured_on = [&](const std::string& device) {
    return !answer.choices.empty() && std::ranges::all_of(answer.choices, [&](const Entry& choice) {
      return std::ranges::any_of(records, [&](const eval::Record& record) {
        return record.source == eval::Source::measured && attacks(record, choice, device);
      });
    });
  };
  for (const eval::Record& record : std::views::reverse(records)) {
    if (record.source == eval::Source::measured && record.device.kind == DeviceKind::gpu &&
        was_measured_on(record.device.id)) {
      return record.device.id;
    }
  }
  return ranked_against;
}

// Cards on two machines can share an id, so the last record of that id says which is meant.
void add_attacker(std::span<const eval::Record> records, const DeviceInfo& device, Entry& entry) {
  for (const eval::Record& record : records) {
    if (!record.figures || !attacks(record, entry, device.id) || record.device.name != device.name)
      continue;
    entry.ceiling = record.figures->ceiling;
    entry.raised_ceiling = eval::raised_ceiling(record);
    entry.published = eval::best_published(record);
    if (record.source == eval::Source::measured) entry.measured_rate = record.figures->rate.median;
  }
}

}  // namespace

Answer gather(std::span<const eval::Record> records, const std::string& against) {
  eval::Advice last;
  for (const eval::Record& record : records) {
    if (record.advice && !record.advice->run.empty()) last = *record.advice;
  }
  if (last.run.empty()) throw UsageError("--from: there is no record of `tune` in what was given");

  Answer answer{.budget = last.budget};
  for (const eval::Record& record : records) {
    if (!record.advice || record.advice->run != last.run) continue;
    const bool fits = record.advice->rank != 0 && record.advice->load && record.figures;
    std::vector<Entry>& entries = !fits                        ? answer.refusals
                                  : record.advice->recommended ? answer.choices
                                                               : answer.runners_up;
    const bool is_repeat = std::ranges::any_of(entries, [&](const Entry& entry) {
      return entry.defender.params->describe() == record.params->describe();
    });
    if (!is_repeat) entries.push_back({.defender = record, .advice = *record.advice});
  }

  answer.attacker.id = against.empty() ? choose_attacker(records, answer, last.against) : against;
  for (const eval::Record& record : records) {
    const auto is_attacked = [&](const Entry& choice) {
      return attacks(record, choice, answer.attacker.id);
    };
    if (std::ranges::any_of(answer.choices, is_attacked)) answer.attacker = record.device;
  }
  if (!against.empty() && answer.attacker.name.empty()) {
    throw UsageError(
        "--against", against,
        "the files have no record of the choices on that GPU; make them with `run --from`");
  }
  for (Entry& entry : answer.choices) add_attacker(records, answer.attacker, entry);
  for (Entry& entry : answer.runners_up) add_attacker(records, answer.attacker, entry);
  return answer;
}

}  // namespace gpubench::advice
